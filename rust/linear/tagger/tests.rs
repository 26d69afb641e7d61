use super::*;
use proptest::prelude::*;

fn tagger(table: Vec<i16>) -> Tagger {
    let tags = [(vec![0, 2], true), (vec![1, 2], false), (vec![1, 3], false)];
    let tags = tags.map(|(classes, landmark)| Tag { classes, landmark }).into();
    Tagger::new(TagSet::new(tags, 256).unwrap(), table).unwrap()
}

/// A word that may stay whole, or lose a clitic. It shows its name to the word before it.
fn word(name: &str) -> Word {
    let piece = |tags, role| Piece::new(&[tags], &format!("{role} {role}{name}"), 2);
    let splits =
        vec![vec![piece(0b111, "whole")], vec![piece(0b010, "clitic"), piece(0b111, "stem")]];
    Word::new(splits, Shown::new("", name, "")).unwrap()
}

/// The first three are whole, and the next three split.
fn reading(number: usize) -> Reading {
    let tags = if number < 3 { vec![number] } else { vec![1, number - 3] };
    Reading { split: number / 3, tags }
}

proptest! {
    #[test]
    fn a_wide_beam_finds_the_best_of_all_readings(table in prop::collection::vec(-99..99i16, 300)) {
        let tagger = tagger(table);
        let words = ["a", "b", "c"].map(word);
        let score = |readings: &[Reading]| {
            let mut search = Search::new(&tagger.tag_set, View::whole(&tagger.weights));
            let words = placed(&words);
            let last = words.iter().zip(readings).fold(0, |at, (w, r)| search.follow(at, w, r));
            search.steps[last].score
        };
        let best = (0..216).map(|n| score(&[n % 6, n / 6 % 6, n / 36].map(reading))).max();
        prop_assert_eq!(Some(score(&tagger.tag(&words).unwrap())), best);
    }
}

#[test]
fn training_learns_readings_that_depend_on_the_tag_before_or_the_word_after() {
    let mut tagger = tagger(vec![0; 9999]);
    let examples = [
        (["a", "same"], [0, 1]),
        (["b", "same"], [5, 2]),
        (["same", "a"], [1, 0]),
        (["same", "b"], [3, 0]),
    ]
    .map(|(names, numbers)| Example {
        words: names.map(word).into(),
        readings: numbers.map(reading).into(),
    });
    let schedule = Schedule { epochs: 60, margin: 4, dropout: 0.1 };
    tagger.train(&examples, schedule, &Monitor::default()).unwrap();
    for Example { words, readings } in &examples {
        assert_eq!(&tagger.tag(words).unwrap(), readings);
    }
}

#[test]
fn a_tag_that_the_tagger_lacks_is_refused() {
    let word = Word::new(vec![vec![Piece::new(&[0b1000], "", 0)]], Shown::default()).unwrap();
    assert!(tagger(vec![0; 99]).tag(&[word]).is_err());
}
