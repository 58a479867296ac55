//! A tile for each thing, and a role and a depth for each room.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::gates::GatePlan;
use super::site::Site;
use crate::dungeon::Map;
use crate::dungeon::content::Content;
use crate::dungeon::generate::Refusal;
use crate::dungeon::generate::canvas::paint;
use crate::dungeon::generate::halls::HALL;
use crate::dungeon::map::RoomRole;
use crate::grid::Tile;
use crate::seed::Stream;

pub(super) fn place(
    map: &mut Map,
    site: &Site,
    plan: &GatePlan,
    boss: bool,
    [treasures, monsters]: [usize; 2],
    stream: &mut Stream,
) -> Result<(), Refusal> {
    place_ends(map, site, plan, boss).ok_or(Refusal::NoPlaceForContents)?;
    place_gates(map, site, plan).ok_or(Refusal::NoPlaceForContents)?;
    let is_main = set_depths(map, plan);

    let mut exits = vec![0; map.rooms.len()];
    map.corridors.iter().flat_map(|hall| [hall.from, hall.to]).for_each(|room| exits[room as usize] += 1);
    let mut rooms: Vec<usize> = (0..map.rooms.len()).collect();
    stream.shuffle(&mut rooms);
    let mut side: Vec<usize> = rooms.iter().copied().filter(|&room| !is_main[room]).collect();
    spare_templates(map, &mut side);
    // Treasure should be worth a detour, so rooms on the way to a key get some only once all others have theirs.
    let has_key = |room: usize| plan.gates.iter().any(|gate| gate.key_room == room);
    side.sort_by_key(|&room| (plan.is_needed[room], has_key(room), exits[room] > 1));
    scatter(map, site, &side, Content::Treasure, treasures, stream)?;
    set_roles(map, site, plan, &is_main);

    // Monsters guard keys and treasure first, and leave the two ends alone if there are other rooms.
    if rooms.len() > 2 {
        rooms.retain(|&room| room != plan.tree.start() && room != plan.exit);
    }
    let is_guarded = |room: usize| matches!(map.rooms[room].role, Some(RoomRole::Key | RoomRole::Treasure));
    spare_templates(map, &mut rooms);
    rooms.sort_by_key(|&room| !is_guarded(room));
    scatter(map, site, &rooms, Content::Monster, monsters, stream)
}

/// Rooms that were drawn by hand get no more treasure or monsters than they show, unless there are no others.
fn spare_templates(map: &Map, rooms: &mut Vec<usize>) {
    let is_generated = |room: &usize| map.rooms[*room].template.is_none();
    if rooms.iter().any(is_generated) {
        rooms.retain(is_generated);
    }
}

fn is_free(map: &Map, tile: Tile) -> bool {
    tile != map.start && tile != map.exit && !map.contents.contains_key(&tile)
}

/// The free tile nearest to a room's centre.
fn middle(map: &Map, site: &Site, room: usize) -> Option<Tile> {
    site.tiles_of(room).filter(|&tile| is_free(map, tile)).min_by_key(|tile| tile.distance(map.rooms[room].centre))
}

/// A boss takes the middle of the last room, and the exit then lies beyond it.
fn place_ends(map: &mut Map, site: &Site, plan: &GatePlan, boss: bool) -> Option<()> {
    let drawn_exit = site.exit.and_then(|(_, tile)| tile);
    map.exit = drawn_exit.unwrap_or_default();
    map.start = site.start.map(|(_, tile)| tile).or_else(|| middle(map, site, plan.tree.start()))?;
    let mut boss_tile = map.contents.iter().find(|&(_, &content)| content == Content::Boss).map(|(&tile, _)| tile);
    if boss && boss_tile.is_none() {
        let tile = middle(map, site, plan.exit)?;
        map.contents.insert(tile, Content::Boss);
        boss_tile = Some(tile);
    }
    let beyond = |boss: Tile| {
        let parts = &map.corridors[plan.tree.rooms[plan.exit].corridor].parts;
        let entrance = parts.iter().flat_map(|part| part.tiles()).min_by_key(|tile| tile.distance(boss))?;
        let free = site.tiles_of(plan.exit).filter(|&tile| is_free(map, tile));
        let squared = |tile: &Tile| (tile.x - entrance.x).pow(2) + (tile.y - entrance.y).pow(2);
        free.max_by_key(|tile| (tile.x == boss.x || tile.y == boss.y, squared(tile)))
    };
    map.exit = drawn_exit.or_else(|| boss_tile.map_or_else(|| middle(map, site, plan.exit), beyond))?;
    Some(())
}

/// A door stands at the near end of its corridor, where it is seen from the room before.
fn place_gates(map: &mut Map, site: &Site, plan: &GatePlan) -> Option<()> {
    for gate in &plan.gates {
        let locked = plan.tree.rooms[gate.room];
        let seen_from = map.rooms[locked.parent].centre;
        let neck = site.necks[locked.corridor].iter().min_by_key(|neck| neck.door.distance(seen_from))?;
        paint(&mut map.floor, neck.across, false);
        map.floor[neck.door] = true;
        map.contents.insert(neck.door, gate.key.door()?);
        map.contents.insert(middle(map, site, gate.key_room)?, gate.key);
    }
    Some(())
}

/// Puts one in each of these rooms in turn until there are enough, keeping clear of doorways while it can.
fn scatter(
    map: &mut Map,
    site: &Site,
    rooms: &[usize],
    content: Content,
    count: usize,
    stream: &mut Stream,
) -> Result<(), Refusal> {
    let mut free: BTreeMap<usize, Vec<Tile>> = BTreeMap::new();
    let mut turns: VecDeque<usize> = rooms.iter().copied().collect();
    let mut placed = 0;
    while placed < count {
        let room = turns.pop_front().ok_or(Refusal::NoPlaceForContents)?;
        let tiles = free.entry(room).or_insert_with(|| {
            let mut tiles: Vec<Tile> = site.tiles_of(room).filter(|&tile| is_free(map, tile)).collect();
            stream.shuffle(&mut tiles);
            let is_doorway = |tile: Tile| map.floor[tile] && site.owners[tile] != room as u32;
            tiles.sort_by_key(|tile| !tile.neighbours().into_iter().any(is_doorway));
            tiles
        });
        if let Some(tile) = tiles.pop() {
            map.contents.insert(tile, content);
            turns.push_back(room);
            placed += 1;
        }
    }
    Ok(())
}

/// Returns, for each room, whether it lies on a way to the exit through the fewest rooms.
fn set_depths(map: &mut Map, plan: &GatePlan) -> Vec<bool> {
    let arrows = map.contents.iter().filter(|(_, content)| matches!(content, Content::OneWay(_)));
    let arrows: BTreeSet<Tile> = arrows.map(|(&tile, _)| tile).collect();
    let mut onward = vec![Vec::new(); map.rooms.len()];
    for corridor in &map.corridors {
        onward[corridor.from as usize].push(corridor.to as usize);
        if !corridor.parts.iter().flat_map(|part| part.tiles()).any(|tile| arrows.contains(&tile)) {
            onward[corridor.to as usize].push(corridor.from as usize);
        }
    }
    let (mut order, mut head) = (vec![plan.tree.start()], 0);
    map.rooms[plan.tree.start()].depth = Some(0);
    while let Some(&room) = order.get(head) {
        head += 1;
        let deeper = map.rooms[room].depth.map(|depth| depth + 1);
        for &next in &onward[room] {
            if map.rooms[next].depth.is_none() {
                map.rooms[next].depth = deeper;
                order.push(next);
            }
        }
    }
    let mut is_main = vec![false; map.rooms.len()];
    for &room in order.iter().rev() {
        let leads_on = |&next: &usize| is_main[next] && map.rooms[next].depth > map.rooms[room].depth;
        is_main[room] = room == plan.exit || onward[room].iter().any(leads_on);
    }
    is_main
}

fn set_roles(map: &mut Map, site: &Site, plan: &GatePlan, is_main: &[bool]) {
    let mut roles: Vec<RoomRole> =
        is_main.iter().map(|&is_main| if is_main { RoomRole::Main } else { RoomRole::Side }).collect();
    (roles[plan.tree.start()], roles[plan.exit]) = (RoomRole::Start, RoomRole::Exit);
    for (&tile, content) in map.contents.iter().filter(|&(&tile, _)| site.owners[tile] < HALL) {
        let role = match content {
            Content::Boss => RoomRole::Boss,
            Content::Key(_) | Content::SmallKey => RoomRole::Key,
            Content::Treasure => RoomRole::Treasure,
            _ => continue,
        };
        let own = &mut roles[site.owners[tile] as usize];
        *own = role.min(*own);
    }
    map.rooms.iter_mut().zip(roles).for_each(|(room, role)| room.role = Some(role));
}
