//! A tagger that also chooses how each word splits into pieces, by beam search over words.
//!
//! A tag is a set of classes, such as its part of speech and its case, and scores their sum. So a
//! rare tag shares what common ones have learnt. Besides its own features, a piece sees the two
//! tags before it and the last *landmark*, a tag that matters for long, such as a verb's.
//!
//! Training updates at the last word where the gold path is beaten (Huang et al., 2012).

use std::cmp::Reverse;

use super::perceptron::{self, Schedule, Update, View};
use super::weights::{Feature, Weights};
use crate::progress::Monitor;
use crate::{Result, ensure};

/// How many of a piece's tags, the best by its own features, are tried after each path.
const SHORTLIST: usize = 16;
/// How many of a piece's features, the first, are also conjoined with the tags before it.
const ANCHORS: usize = 4;

pub struct Tag {
    /// The first is the part of speech.
    pub classes: Vec<usize>,
    pub landmark: bool,
}

pub struct Piece {
    features: Vec<Feature>,
    /// Which of the tag set's `choices` this piece takes its tag from.
    choice: usize,
}

/// The ways to split one word, each a list of pieces.
pub type Word = Vec<Vec<Piece>>;
/// Which split a word takes, and the tag of each piece.
pub type Reading = (usize, Vec<usize>);

/// Everything about a tagger but its weights.
pub struct TagSet {
    tags: Vec<Tag>,
    choices: Vec<Vec<usize>>,
    beam: usize,
}

impl TagSet {
    pub fn new(tags: Vec<Tag>, choices: Vec<Vec<usize>>, beam: usize) -> Result<Self> {
        let class_limit: usize = tags.iter().map(|tag| tag.classes.len()).sum();
        let within = |list: &[usize], limit| list.iter().max().is_some_and(|&most| most < limit);
        let sound = tags.iter().all(|tag| within(&tag.classes, class_limit))
            && choices.iter().all(|choice| within(choice, tags.len()))
            && (1..=256).contains(&beam);
        ensure!(sound, Model, "the tagger's tags do not fit together");
        Ok(Self { tags, choices, beam })
    }

    /// Read a word's splits. A piece is its choice of tags and its features, separated by spaces.
    pub fn word<S: AsRef<str>>(&self, splits: &[Vec<(usize, S)>]) -> Result<Word> {
        let sound = |split: &Vec<(usize, S)>| {
            !split.is_empty() && split.iter().all(|piece| piece.0 < self.choices.len())
        };
        let sound = !splits.is_empty() && splits.iter().all(sound);
        ensure!(sound, Input, "a word needs pieces, each with a choice of tags");
        let piece = |(choice, text): &(usize, S)| Piece {
            features: text.as_ref().split_ascii_whitespace().map(Feature::named).collect(),
            choice: *choice,
        };
        Ok(splits.iter().map(|split| split.iter().map(piece).collect()).collect())
    }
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

    pub fn tag_set(&self) -> &TagSet {
        &self.tag_set
    }

    pub fn train(
        &mut self,
        examples: &[(Vec<Word>, Vec<Reading>)],
        schedule: Schedule,
        monitor: &Monitor,
    ) -> Result<()> {
        let Self { weights, tag_set } = self;
        let fits = |(word, (split, tags)): (&Word, &Reading)| {
            word.get(*split).is_some_and(|pieces| pieces.len() == tags.len())
                && tags.iter().all(|&tag| tag < tag_set.tags.len())
        };
        for (words, gold) in examples {
            let sound = words.len() == gold.len() && words.iter().zip(gold).all(fits);
            ensure!(sound, Input, "these readings do not fit their words");
        }
        let correct = |view: View, (words, gold): &(Vec<Word>, Vec<Reading>)| {
            Search::new(tag_set, view).corrections(words, gold)
        };
        perceptron::train(weights, examples, schedule, correct, monitor)
    }

    /// The best reading found for each word.
    pub fn tag(&self, words: &[Word]) -> Vec<Reading> {
        let mut search = Search::new(&self.tag_set, View::whole(&self.weights));
        let beam = words.iter().fold(vec![0], |beam, word| search.advance(&beam, word, None));
        let mut path = search.path(beam[0]).into_iter().peekable();
        let read = |word: &Word| {
            let split = path.peek().expect("a path covers every word").split;
            (split, path.by_ref().take(word[split].len()).map(|step| step.tag).collect())
        };
        words.iter().map(read).collect()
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
    features: &'a [Feature],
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

    /// The features that a piece with `own` features gains from `history`.
    fn context(&self, history: History, own: &'a [Feature]) -> impl Iterator<Item = Feature> + 'a {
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
            own.iter().take(ANCHORS).map(move |&anchor| context.and(anchor)).chain([context])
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
        (split, piece): (usize, &'a Piece),
        tags: &[usize],
        bonus: impl Fn(usize) -> i64,
    ) -> Vec<Step<'a>> {
        let features = &piece.features[..];
        let mut own = self.view.weights.zeros();
        self.add(features.iter().copied(), &mut own);
        let mut shortlist: Vec<_> = tags.iter().map(|&t| (Reverse(self.sum(t, &own)), t)).collect();
        if shortlist.len() > SHORTLIST {
            shortlist.select_nth_unstable(SHORTLIST);
            shortlist.truncate(SHORTLIST);
        }
        shortlist.sort_unstable();
        let (mut steps, mut scores) = (Vec::new(), own.clone());
        for &previous in beam {
            let Step { history: before, score, .. } = self.steps[previous];
            scores.copy_from_slice(&own);
            self.add(self.context(before, features), &mut scores);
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
                steps.push(Step { features, split, tag, previous, history, score });
            }
        }
        self.prune(steps)
    }

    /// The best paths one word on from `beam`. In training, what differs from `gold` gains the
    /// margin: all of it for a wrong split or part of speech, and half for another wrong tag.
    fn advance(&mut self, beam: &[usize], word: &'a Word, gold: Option<&Reading>) -> Vec<usize> {
        let (tag_set, margin) = (self.tag_set, self.view.margin);
        let mut ends = Vec::new();
        for (split, pieces) in word.iter().enumerate() {
            let mut beam = beam.to_vec();
            for (at, piece) in pieces.iter().enumerate() {
                let bonus = |tag: usize| match gold {
                    Some((right, _)) if *right != split => margin / pieces.len() as i64,
                    Some((_, tags)) if tags[at] != tag => {
                        let [given, right] = [tag, tags[at]].map(|t| tag_set.tags[t].classes[0]);
                        if given == right { margin / 2 } else { margin }
                    }
                    _ => 0,
                };
                let steps =
                    self.extend(&beam, (split, piece), &tag_set.choices[piece.choice], bonus);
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
    fn follow(&mut self, last: usize, word: &'a Word, (split, tags): &Reading) -> usize {
        word[*split].iter().zip(tags).fold(last, |last, (piece, &tag)| {
            let steps = self.extend(&[last], (*split, piece), &[tag], |_| 0);
            self.store(steps)[0]
        })
    }

    fn corrections(&mut self, words: &'a [Word], readings: &[Reading]) -> Vec<Update> {
        let (mut beam, mut gold, mut beaten) = (vec![0], 0, (0, 0));
        for (word, reading) in words.iter().zip(readings) {
            beam = self.advance(&beam, word, Some(reading));
            gold = self.follow(gold, word, reading);
            if self.steps[beam[0]].score >= self.steps[gold].score {
                beaten = (gold, beam[0]);
            }
        }
        let (right, wrong) = (self.path(beaten.0), self.path(beaten.1));
        let key =
            |step: &Step| (step.features.as_ptr(), step.tag, self.steps[step.previous].history);
        let (mut updates, mut places) = (Vec::new(), Vec::new());
        for (path, other, sign) in [(&right, &wrong, 1), (&wrong, &right, -1)] {
            // The updates for a step that both paths take would cancel.
            for step in path.iter().filter(|step| other.iter().all(|o| key(o) != key(step))) {
                let context = self.context(self.steps[step.previous].history, step.features);
                self.view.locate(step.features.iter().copied().chain(context), &mut places);
                for class in &self.tag_set.tags[step.tag].classes {
                    updates.extend(places.iter().map(|place| (place + class, sign)));
                }
            }
        }
        updates
    }
}

#[cfg(test)]
mod tests;
