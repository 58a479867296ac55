use std::sync::Mutex;

use levelsmith::search::{Figures, Search, Trial, Tried};
use levelsmith::seed::Stream;

fn throw(seed: u64, index: u64) -> usize {
    Stream::new(seed, "throw", index).below(40)
}

#[test]
fn any_number_of_threads_gives_what_a_plain_loop_gives() {
    for threads in [1, 2, 7] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        for (seed, budget, wanted) in [(1, 500, 1), (2, 500, 9), (3, 1000, 70), (4, 130, u64::MAX), (5, 0, 1)] {
            let accepted: Vec<u64> = (0..budget).filter(|&i| throw(seed, i) < 5).take(wanted as usize).collect();
            let tried = if accepted.len() as u64 == wanted { accepted[accepted.len() - 1] + 1 } else { budget };
            let best = accepted.iter().rev().max_by_key(|&&index| throw(seed, index)).copied();

            let heard = Mutex::new(Vec::new());
            let watcher = |tried: &Tried| heard.lock().unwrap().push(tried.index);
            let search = Search::new(budget).wanted(wanted).watched(Some(&watcher));
            let found = pool.install(|| {
                search.run(|ticket| {
                    let throw = throw(seed, ticket.index());
                    // Uneven work, so that candidates finish out of order.
                    std::thread::sleep(std::time::Duration::from_micros(throw as u64));
                    if throw < 5 {
                        Trial::accepted((), throw as f64, Figures::default())
                    } else {
                        Trial::rejected("high")
                    }
                })
            });
            assert_eq!(found.best.map(|best| best.index), best);
            assert_eq!((found.tally.tried, found.tally.accepted), (tried, accepted.len() as u64));
            assert_eq!(heard.into_inner().unwrap(), Vec::from_iter(0..tried));
        }
    }
}

#[test]
fn with_none_accepted_the_first_of_the_nearest_is_kept() {
    let found =
        Search::new(10).run(|ticket| Trial::near_miss("short", (), (ticket.index() % 4) as f64, Figures::default()));
    assert!(found.best.is_none());
    assert_eq!(found.nearest.unwrap().index, 3);
    assert_eq!(found.tally.rejected["short"], 10);
}
