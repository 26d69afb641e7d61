//! A tagger that also chooses how each word splits into pieces, by beam search over words.
//!
//! A tag is a set of classes, such as its part of speech and its case, and scores their sum. So a
//! rare tag shares what common ones have learnt. Besides its own features, a piece sees what the
//! words around it show, the two tags before it and the last *landmark*, a tag that matters for
//! long, such as a verb's.
//!
//! Training updates at the last word where the gold path is beaten (Huang et al., 2012).

use std::borrow::Borrow;
use std::cmp::Reverse;

use super::perceptron::{self, Schedule, Update, View};
use super::weights::{Feature, Weights};
use crate::progress::Monitor;
use crate::{Result, ensure};
pub use word::{Piece, Reading, Shown, Word};
use word::{Placed, placed};

mod word;

/// How many of a piece's tags, the best by its own features, are tried after each path.
const SHORTLIST: usize = 16;

pub struct Tag {
    /// The first is the part of speech.
    pub classes: Vec<usize>,
    pub landmark: bool,
}

/// Everything about a tagger but its weights.
pub struct TagSet {
    tags: Vec<Tag>,
    beam: usize,
}

impl TagSet {
    pub fn new(tags: Vec<Tag>, beam: usize) -> Result<Self> {
        let class_limit: usize = tags.iter().map(|tag| tag.classes.len()).sum();
        let within = |tag: &Tag| tag.classes.iter().max().is_some_and(|&most| most < class_limit);
        let sound = tags.iter().all(within) && (1..=256).contains(&beam);
        ensure!(sound, Model, "the tagger's tags do not fit together");
        Ok(Self { tags, beam })
    }

    fn check(&self, words: &[impl Borrow<Word>]) -> Result<()> {
        let sound = words.iter().all(|word| word.borrow().highest_tag() < self.tags.len());
        ensure!(sound, Input, "a piece has a tag that the tagger lacks");
        Ok(())
    }
}

/// A sentence to learn from.
pub struct Example<W> {
    pub words: Vec<W>,
    pub readings: Vec<Reading>,
}

pub struct Tagger {
    weights: Weights,
    tag_set: TagSet,
}

impl Tagger {
    pub fn new(tag_set: TagSet, table: Vec<i16>) -> Result<Self> {
        let last = tag_set.tags.iter().flat_map(|tag| &tag.classes).max();
        Ok(Self { weights: Weights::new(table, last.map_or(0, |class| class + 1))?, tag_set })
    }

    pub fn table(&self) -> &[i16] {
        &self.weights.table
    }

    pub fn train<W: Borrow<Word> + Sync>(
        &mut self,
        examples: &[Example<W>],
        schedule: Schedule,
        monitor: &Monitor,
    ) -> Result<()> {
        let Self { weights, tag_set } = self;
        let fits = |(word, Reading { split, tags }): (&W, &Reading)| {
            word.borrow().splits().get(*split).is_some_and(|pieces| pieces.len() == tags.len())
                && tags.iter().all(|&tag| tag < tag_set.tags.len())
        };
        for Example { words, readings } in examples {
            tag_set.check(words)?;
            let sound = words.len() == readings.len() && words.iter().zip(readings).all(fits);
            ensure!(sound, Input, "these readings do not fit their words");
        }
        let correct = |view: View, Example { words, readings }: &Example<W>| {
            Search::new(tag_set, view).corrections(&placed(words), readings)
        };
        perceptron::train(weights, examples, schedule, correct, monitor)
    }

    /// The best reading found for each word.
    pub fn tag(&self, words: &[impl Borrow<Word>]) -> Result<Vec<Reading>> {
        self.tag_set.check(words)?;
        let words = placed(words);
        let mut search = Search::new(&self.tag_set, View::whole(&self.weights));
        let beam = words.iter().fold(vec![0], |beam, word| search.advance(&beam, word, None));
        let mut path = search.path(beam[0]).into_iter().peekable();
        let read = |word: &Placed| {
            let split = path.peek().expect("a path covers every word").split;
            let tags = path.by_ref().take(word.splits[split].len()).map(|step| step.tag).collect();
            Reading { split, tags }
        };
        Ok(words.iter().map(read).collect())
    }
}

/// All that a piece sees of the path before it.
#[derive(Clone, Copy, Default, PartialEq)]
struct History {
    last: Option<usize>,
    earlier_part_of_speech: Feature,
    landmark: Feature,
}

/// One tagged piece. Steps point to earlier steps, and step 0 is the start.
#[derive(Clone, Copy, Default)]
struct Step<'a> {
    piece: Option<&'a Piece>,
    split: usize,
    tag: usize,
    previous: usize,
    history: History,
    score: i64,
}

struct Search<'a> {
    tag_set: &'a TagSet,
    view: View<'a>,
    steps: Vec<Step<'a>>,
    places: Vec<usize>,
}

impl<'a> Search<'a> {
    fn new(tag_set: &'a TagSet, view: View<'a>) -> Self {
        Self { tag_set, view, steps: vec![Step::default()], places: Vec::new() }
    }

    fn part_of_speech(&self, tag: Option<usize>) -> Feature {
        tag.map_or(Feature(0), |tag| self.tag_set.tags[tag].classes[0].into())
    }

    /// The features that `piece` gains from `history`.
    fn context(&self, history: History, piece: &'a Piece) -> impl Iterator<Item = Feature> + 'a {
        let kind = |number: usize| Feature(0xC0_17E7).and(number.into());
        let last = kind(0).and(self.part_of_speech(history.last));
        let whole = kind(1).and(history.last.map_or(Feature(0), Feature::from));
        let landmark = kind(2).and(history.landmark);
        let contexts =
            [last, whole, landmark, last.and(history.earlier_part_of_speech), last.and(landmark)];
        let classes = history.last.map_or(&[][..], |tag| &self.tag_set.tags[tag].classes);
        let contexts =
            contexts.into_iter().chain(classes.iter().map(move |&c| kind(3).and(c.into())));
        contexts.flat_map(move |context| {
            piece.anchors().iter().map(move |&anchor| context.and(anchor)).chain([context])
        })
    }

    fn add(&mut self, features: impl Iterator<Item = Feature>, scores: &mut [i32]) {
        self.view.locate(features, &mut self.places);
        self.view.weights.add(&self.places, scores);
    }

    fn sum(&self, tag: usize, scores: &[i32]) -> i64 {
        self.tag_set.tags[tag].classes.iter().map(|&class| i64::from(scores[class])).sum()
    }

    /// The best of `steps`, best first. Of two with one history, the worse can never win.
    fn prune(&self, mut steps: Vec<Step<'a>>) -> Vec<Step<'a>> {
        steps.sort_by_key(|step| Reverse(step.score));
        let mut kept: Vec<Step> = Vec::with_capacity(self.tag_set.beam);
        for step in steps {
            if kept.len() == self.tag_set.beam {
                break;
            }
            if kept.iter().all(|other| other.history != step.history) {
                kept.push(step);
            }
        }
        kept
    }

    fn store(&mut self, steps: Vec<Step<'a>>) -> Vec<usize> {
        let first = self.steps.len();
        self.steps.extend(steps);
        (first..self.steps.len()).collect()
    }

    /// The best ways to go on from `beam` through `piece`, with one of `tags` and its `bonus`.
    fn extend(
        &mut self,
        beam: &[usize],
        (word, split, piece): (&Placed, usize, &'a Piece),
        tags: &[usize],
        bonus: impl Fn(usize) -> i64,
    ) -> Vec<Step<'a>> {
        let mut own = self.view.weights.zeros();
        self.add(word.features(piece), &mut own);
        let mut shortlist: Vec<_> = tags.iter().map(|&t| (Reverse(self.sum(t, &own)), t)).collect();
        if shortlist.len() > SHORTLIST {
            shortlist.select_nth_unstable(SHORTLIST);
            shortlist.truncate(SHORTLIST);
        }
        shortlist.sort_unstable();
        let (mut steps, mut scores) =
            (Vec::with_capacity(beam.len() * shortlist.len()), own.clone());
        for &previous in beam {
            let Step { history: before, score, .. } = self.steps[previous];
            scores.copy_from_slice(&own);
            self.add(self.context(before, piece), &mut scores);
            for &(_, tag) in &shortlist {
                let history = History {
                    last: Some(tag),
                    earlier_part_of_speech: self.part_of_speech(before.last),
                    landmark: if self.tag_set.tags[tag].landmark {
                        tag.into()
                    } else {
                        before.landmark
                    },
                };
                let score = score + self.sum(tag, &scores) + bonus(tag);
                steps.push(Step { piece: Some(piece), split, tag, previous, history, score });
            }
        }
        self.prune(steps)
    }

    /// The best paths one word on from `beam`. In training, what differs from `gold` gains the
    /// margin: all of it for a wrong split or part of speech, and half for another wrong tag.
    fn advance(&mut self, beam: &[usize], word: &Placed<'a>, gold: Option<&Reading>) -> Vec<usize> {
        let (tag_set, margin) = (self.tag_set, self.view.margin);
        let mut ends = Vec::new();
        for (split, pieces) in word.splits.iter().enumerate() {
            let mut beam = beam.to_vec();
            for (at, piece) in pieces.iter().enumerate() {
                let bonus = |tag: usize| match gold {
                    Some(right) if right.split != split => margin / pieces.len() as i64,
                    Some(Reading { tags, .. }) if tags[at] != tag => {
                        let [given, right] = [tag, tags[at]].map(|t| tag_set.tags[t].classes[0]);
                        if given == right { margin / 2 } else { margin }
                    }
                    _ => 0,
                };
                let steps = self.extend(&beam, (word, split, piece), piece.tags(), bonus);
                if at + 1 < pieces.len() {
                    beam = self.store(steps);
                } else {
                    ends.extend(steps);
                }
            }
        }
        self.store(self.prune(ends))
    }

    fn path(&self, mut last: usize) -> Vec<Step<'a>> {
        let mut path = Vec::new();
        while last != 0 {
            path.push(self.steps[last]);
            last = self.steps[last].previous;
        }
        path.reverse();
        path
    }

    /// The path that goes on from `last` by `reading`.
    fn follow(
        &mut self,
        last: usize,
        word: &Placed<'a>,
        Reading { split, tags }: &Reading,
    ) -> usize {
        word.splits[*split].iter().zip(tags).fold(last, |last, (piece, &tag)| {
            let steps = self.extend(&[last], (word, *split, piece), &[tag], |_| 0);
            self.store(steps)[0]
        })
    }

    fn corrections(&mut self, words: &[Placed<'a>], readings: &[Reading]) -> Vec<Update> {
        let (mut beam, mut gold, mut beaten) = (vec![0], 0, (0, 0));
        for (word, reading) in words.iter().zip(readings) {
            beam = self.advance(&beam, word, Some(reading));
            gold = self.follow(gold, word, reading);
            if self.steps[beam[0]].score >= self.steps[gold].score {
                beaten = (gold, beam[0]);
            }
        }
        let [right, wrong] = [beaten.0, beaten.1].map(|last| self.by_word(last, words));
        let key = |step: &Step| (step.split, step.tag, self.steps[step.previous].history);
        let (mut updates, mut places) = (Vec::new(), Vec::new());
        for ((word, right), wrong) in words.iter().zip(&right).zip(&wrong) {
            for (steps, others, sign) in [(right, wrong, 1), (wrong, right, -1)] {
                for (at, step) in steps.iter().enumerate() {
                    // The updates for a step that both paths take would cancel.
                    if others.get(at).is_some_and(|other| key(other) == key(step)) {
                        continue;
                    }
                    let piece = step.piece.expect("only the start has no piece");
                    let context = self.context(self.steps[step.previous].history, piece);
                    self.view.locate(word.features(piece).chain(context), &mut places);
                    for class in &self.tag_set.tags[step.tag].classes {
                        updates.extend(places.iter().map(|place| (place + class, sign)));
                    }
                }
            }
        }
        updates
    }

    /// The steps up to `last`, for each of the words that they cover.
    fn by_word(&self, last: usize, words: &[Placed]) -> Vec<Vec<Step<'a>>> {
        let mut path = self.path(last).into_iter().peekable();
        let steps = |word: &Placed| {
            let pieces = word.splits[path.peek()?.split].len();
            Some(path.by_ref().take(pieces).collect())
        };
        words.iter().map_while(steps).collect()
    }
}

#[cfg(test)]
mod tests;
