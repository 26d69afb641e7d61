use super::*;
use proptest::prelude::*;

fn tagger(table: Vec<i16>) -> Tagger {
    let tags = [(vec![0, 2], true), (vec![1, 2], false), (vec![1, 3], false)];
    let tags = tags.map(|(classes, landmark)| Tag { classes, landmark }).into();
    Tagger::new(TagSet::new(tags, vec![vec![0, 1, 2], vec![1]], 256).unwrap(), table).unwrap()
}

/// A word that may stay whole, or lose a clitic.
fn word(tagger: &Tagger, name: &str) -> Word {
    let pieces = |pieces: &[(usize, &str)]| {
        pieces.iter().map(|(choice, role)| (*choice, format!("{role} {role}{name}"))).collect()
    };
    tagger.tag_set.word(&[pieces(&[(0, "whole")]), pieces(&[(1, "clitic"), (0, "stem")])]).unwrap()
}

proptest! {
    #[test]
    fn a_wide_beam_finds_the_best_of_all_readings(table in prop::collection::vec(-99..99i16, 300)) {
        let tagger = tagger(table);
        let words = ["a", "b", "c"].map(|name| word(&tagger, name));
        let score = |readings: &[Reading]| {
            let mut search = Search::new(&tagger.tag_set, View::whole(&tagger.weights));
            let last = words.iter().zip(readings).fold(0, |at, (w, r)| search.follow(at, w, r));
            search.steps[last].score
        };
        let reading = |n: usize| if n < 3 { (0, vec![n]) } else { (1, vec![1, n - 3]) };
        let best = (0..216).map(|n| score(&[n % 6, n / 6 % 6, n / 36].map(reading))).max();
        prop_assert_eq!(Some(score(&tagger.tag(&words))), best);
    }
}

#[test]
fn training_learns_splits_and_tags_that_depend_on_the_tag_before() {
    let mut tagger = tagger(vec![0; 9999]);
    let example = |first, readings: [Reading; 2]| {
        (vec![word(&tagger, first), word(&tagger, "same")], readings.to_vec())
    };
    let examples =
        [example("a", [(0, vec![0]), (0, vec![1])]), example("b", [(1, vec![1, 2]), (0, vec![2])])];
    let schedule = Schedule { epochs: 30, margin: 4, dropout: 0.1 };
    tagger.train(&examples, schedule, &Monitor::default()).unwrap();
    for (words, readings) in &examples {
        assert_eq!(&tagger.tag(words), readings);
    }
}
