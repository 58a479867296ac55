//! A site's rooms as seen from the start's.

use super::site::Site;

#[derive(Clone, Copy, Default)]
pub(super) struct TreeRoom {
    /// The room before it; for the start's, itself.
    pub parent: usize,
    /// The corridor from that room.
    pub corridor: usize,
    pub depth: u32,
    /// About how many steps it is from the start.
    pub steps: u32,
    /// Its place in the order.
    place: usize,
    /// The rooms beyond it, and itself.
    size: usize,
}

pub(super) struct RoomTree {
    pub rooms: Vec<TreeRoom>,
    /// Depth first, so that each room is followed at once by all those beyond it.
    pub order: Vec<usize>,
}

impl RoomTree {
    pub fn new(site: &Site, start: usize) -> RoomTree {
        let mut rooms = vec![TreeRoom { parent: start, size: 1, ..TreeRoom::default() }; site.neighbours.len()];
        let (mut order, mut waiting) = (Vec::new(), vec![start]);
        while let Some(room) = waiting.pop() {
            rooms[room].place = order.len();
            order.push(room);
            let here = rooms[room];
            for &(next, corridor) in site.neighbours[room].iter().filter(|&&(next, _)| next != here.parent) {
                let steps = here.steps + site.map.rooms[room].centre.distance(site.map.rooms[next].centre);
                rooms[next] = TreeRoom { parent: room, corridor, depth: here.depth + 1, steps, ..rooms[next] };
                waiting.push(next);
            }
        }
        for &room in order[1..].iter().rev() {
            let TreeRoom { parent, size, .. } = rooms[room];
            rooms[parent].size += size;
        }
        RoomTree { rooms, order }
    }

    pub fn start(&self) -> usize {
        self.order[0]
    }

    pub fn is_dead_end(&self, room: usize) -> bool {
        self.rooms[room].size == 1
    }

    /// A room and all those beyond it.
    pub fn branch(&self, room: usize) -> &[usize] {
        &self.order[self.rooms[room].place..][..self.rooms[room].size]
    }

    /// Whether the way to `room` passes through `first`, or ends there.
    pub fn leads_to(&self, first: usize, room: usize) -> bool {
        let TreeRoom { place, size, .. } = self.rooms[first];
        (place..place + size).contains(&self.rooms[room].place)
    }

    /// The rooms from this one back to the start's.
    pub fn way_back(&self, room: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(room), |&room| Some(self.rooms[room].parent).filter(|&parent| parent != room))
    }

    /// The corridors between two rooms.
    pub fn distance(&self, a: usize, b: usize) -> u32 {
        let fork = self.way_back(a).find(|&room| self.leads_to(room, b)).unwrap_or(a);
        self.rooms[a].depth + self.rooms[b].depth - 2 * self.rooms[fork].depth
    }
}
