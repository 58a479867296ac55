use levelsmith::seed::{self, Stream};

/// Every shipped level hangs on these. If they change, so does the meaning of every seed.
#[test]
fn draws_are_pinned() {
    let mut stream = Stream::new(1000, "test", 3);
    assert_eq!(stream.word(), 10_047_541_864_505_364_020);
    assert_eq!((stream.below(1000), stream.between(-5..=5), stream.unit()), (592, -2, 0.513_613_000_279_292_5));
    let mut order = [0, 1, 2, 3, 4, 5, 6, 7];
    stream.shuffle(&mut order);
    assert_eq!(order, [2, 4, 3, 5, 0, 7, 6, 1]);
    assert_eq!(seed::derive(1000, "test", 3), 1_169_687_819);
}

#[test]
fn seed_purpose_and_index_each_give_another_stream() {
    let mut words = [(1, "a", 0), (2, "a", 0), (1, "b", 0), (1, "a", 1)].map(|(s, p, i)| Stream::new(s, p, i).word());
    words.sort_unstable();
    assert!(words.windows(2).all(|pair| pair[0] != pair[1]));
}

#[test]
#[allow(clippy::reversed_empty_ranges)]
fn ranges_include_both_ends_and_survive_extremes() {
    let mut stream = Stream::new(1, "range", 0);
    let seen: std::collections::BTreeSet<i32> = (0..200).map(|_| stream.between(-2..=2)).collect();
    assert_eq!(Vec::from_iter(seen), [-2, -1, 0, 1, 2]);
    assert_eq!((stream.below(0), stream.between(3..=1), stream.pick::<u8>(&[])), (0, 3, None));
    assert!((0..50).any(|_| stream.between(i32::MIN..=i32::MAX) > 0));
}
