//! A shift-reduce constituency parser with beam search (after Zhang and Clark, 2009).
//!
//! There are three kinds of action. *Shift* pushes the next token, bare or under a label. *Join*
//! makes a phrase of the top two items. *Attach* makes the top item the last child of the joined
//! phrase beneath it. A label may stand for a unary chain, so every parse of n tokens takes 2n - 1
//! actions, and trees need no binarising. Phrases are taken to be head-initial.
//!
//! Training searches until the gold parse falls off the beam, updates there (Collins and Roark,
//! 2004), and goes on from the gold state, so that all of a long sentence is learnt from.

mod outline;

use std::cmp::Reverse;

pub use self::outline::ArgumentSpan;
use self::outline::Outline;
use super::perceptron::{self, Schedule, Update, View};
use super::weights::{Feature, Weights};
use crate::progress::Monitor;
use crate::{Error, Result, ensure};

/// Action 0 attaches and action 1 shifts a bare token. Labelled shifts follow, then joins.
pub type Action = usize;
const ATTACH: Action = 0;
const SHIFT_BARE: Action = 1;

/// What a template can ask of each of the top items, `s0` to `s3`.
const FIELDS: [&str; 5] = ["label", "rule", "opening", "closing", "length"];
/// The tokens of an item whose attributes a template can ask for. `tail` heads the last child.
const TOKENS: [&str; 4] = ["head", "tail", "first", "last"];
const ITEMS: usize = 4;
/// The tokens to come, `q0` to `q3`.
const QUEUE: usize = 4;

/// An attribute that a token lacks, such as a masked word. Templates that use it do not fire.
const UNKNOWN: Feature = Feature(0);
const NOTHING: Feature = Feature(1);

/// Each token's attributes in turn. The first stands in for the label of a bare token.
pub struct Tokens {
    attributes: Vec<Feature>,
    /// Whether each token can head a phrase.
    heads: Vec<bool>,
    outline: Outline,
}

impl Tokens {
    /// Have every parse of these tokens make a node of each of `spans`.
    pub fn around(self, spans: &[ArgumentSpan]) -> Result<Self> {
        Ok(Self { outline: Outline::new(spans, self.heads.len())?, ..self })
    }
}

/// A token as it is given.
pub struct Token<S> {
    pub is_head: bool,
    /// Separated by tabs.
    pub attributes: S,
}

/// Which kinds of action a state allows.
#[derive(Clone, Copy)]
struct Moves {
    attach: bool,
    shift: bool,
    join: bool,
}

#[derive(Clone, Copy, Default)]
struct Item {
    label: Feature,
    /// The labels of all the children, of the first and of the last.
    rule: Feature,
    opening: Feature,
    closing: Feature,
    start: usize,
    end: usize,
    head: usize,
    tail: usize,
    joined: bool,
}

/// A stack, by its top item. States point to earlier states, and state 0 is the empty stack.
#[derive(Clone, Copy, Default)]
struct State {
    top: Item,
    below: usize,
    previous: usize,
    action: Action,
    score: i64,
}

pub struct Parser {
    weights: Weights,
    grammar: Grammar,
}

/// Everything about a parser but its weights.
pub struct Grammar {
    /// The label that each action gives.
    labels: Vec<Feature>,
    first_join: Action,
    attributes: usize,
    /// Each template's name, and its places among the values that `Search::locate` lists.
    templates: Vec<(Feature, Vec<usize>)>,
    beam: usize,
}

impl Grammar {
    /// A template is a conjunction, such as `s0.label s1.head.case q0.tag`.
    pub fn new(
        shifts: &[String],
        joins: &[String],
        attributes: &[String],
        templates: &[String],
        beam: usize,
    ) -> Result<Self> {
        let sound = !joins.is_empty() && !attributes.is_empty() && (1..=256).contains(&beam);
        ensure!(sound, Model, "a parser needs phrases, attributes and a beam");
        let of_token = |token: String| attributes.iter().map(move |name| format!("{token}.{name}"));
        let mut names = Vec::new();
        for item in 0..ITEMS {
            names.extend(FIELDS.map(|field| format!("s{item}.{field}")));
            names.extend(TOKENS.iter().flat_map(|token| of_token(format!("s{item}.{token}"))));
        }
        names.extend((0..QUEUE).flat_map(|token| of_token(format!("q{token}"))));
        let find = |name: &str| {
            let place = names.iter().position(|known| known == name);
            place.ok_or_else(|| Error::Model(format!("the parser has no feature {name:?}")))
        };
        let compile = |template: &String| {
            Ok((Feature::named(template), template.split(' ').map(find).collect::<Result<_>>()?))
        };
        let labels = shifts.iter().chain(joins).map(|label| Feature::named(label));
        Ok(Self {
            labels: [NOTHING; 2].into_iter().chain(labels).collect(),
            first_join: 2 + shifts.len(),
            attributes: attributes.len(),
            templates: templates.iter().map(compile).collect::<Result<_>>()?,
            beam,
        })
    }

    fn allows(&self, moves: Moves, action: Action) -> bool {
        match action {
            ATTACH => moves.attach,
            _ if action < self.first_join => moves.shift,
            _ => moves.join && action < self.labels.len(),
        }
    }

    fn is_shift(&self, action: Action) -> bool {
        (SHIFT_BARE..self.first_join).contains(&action)
    }

    pub fn tokens<S: AsRef<str>>(&self, tokens: &[Token<S>]) -> Tokens {
        let read = |text: &str| if text.is_empty() { UNKNOWN } else { Feature::named(text) };
        let attributes = tokens.iter().flat_map(|token| {
            let given = token.attributes.as_ref().split('\t').map(read);
            given.chain(std::iter::repeat(UNKNOWN)).take(self.attributes)
        });
        let heads = tokens.iter().map(|token| token.is_head).collect();
        Tokens { attributes: attributes.collect(), heads, outline: Outline::default() }
    }
}

impl Parser {
    pub fn new(grammar: Grammar, table: Vec<i16>) -> Result<Self> {
        Ok(Self { weights: Weights::new(table, grammar.labels.len())?, grammar })
    }

    pub fn table(&self) -> &[i16] {
        &self.weights.table
    }

    pub fn grammar(&self) -> &Grammar {
        &self.grammar
    }

    /// Learn from sentences and the actions that build their trees.
    pub fn train(
        &mut self,
        examples: &[(Tokens, Vec<Action>)],
        schedule: Schedule,
        monitor: &Monitor,
    ) -> Result<()> {
        let Self { weights, grammar } = self;
        for (tokens, gold) in examples {
            let mut search = Search::new(grammar, View::whole(weights), tokens);
            ensure!(search.accepts(gold), Input, "these actions do not build a tree");
        }
        let correct = |view: View, (tokens, gold): &(Tokens, Vec<Action>)| {
            Search::new(grammar, view, tokens).corrections(gold)
        };
        perceptron::train(weights, examples, schedule, correct, monitor)
    }

    /// The actions that build the best tree found.
    pub fn parse(&self, tokens: &Tokens) -> Vec<Action> {
        let mut search = Search::new(&self.grammar, View::whole(&self.weights), tokens);
        let mut beam = vec![0];
        for _ in 1..2 * tokens.heads.len() {
            beam = search.advance(&beam, None);
        }
        let path =
            std::iter::successors(Some(beam[0]), |&state| Some(search.states[state].previous));
        let mut actions: Vec<_> =
            path.take_while(|&state| state != 0).map(|state| search.states[state].action).collect();
        actions.reverse();
        actions
    }
}

struct Search<'a> {
    grammar: &'a Grammar,
    view: View<'a>,
    tokens: &'a Tokens,
    states: Vec<State>,
    values: Vec<Feature>,
    places: Vec<usize>,
    scores: Vec<i32>,
}

impl<'a> Search<'a> {
    fn new(grammar: &'a Grammar, view: View<'a>, tokens: &'a Tokens) -> Self {
        let (states, scores) = (vec![State::default()], view.weights.zeros());
        Self { grammar, view, tokens, states, values: Vec::new(), places: Vec::new(), scores }
    }

    fn moves(&self, state: usize) -> Moves {
        let State { top, below, .. } = &self.states[state];
        let (left, outline) = (&self.states[*below].top, &self.tokens.outline);
        let join = *below != 0 && outline.may_reduce(left.start, top.end);
        Moves {
            attach: join && left.joined && outline.may_extend(left.start, left.end),
            shift: top.end < self.tokens.heads.len() && outline.may_shift(top.start, top.end),
            join,
        }
    }

    fn allows(&self, state: usize, action: Action) -> bool {
        self.grammar.allows(self.moves(state), action)
    }

    /// Add the state that `action` leads to from `previous`, and return it.
    fn apply(&mut self, previous: usize, action: Action, score: i64) -> usize {
        let State { top: right, below, .. } = self.states[previous];
        let State { top: left, below: rest, .. } = self.states[below];
        let label = self.grammar.labels[action];
        let (top, below) = if self.grammar.is_shift(action) {
            let at = right.end;
            let tag = self.tokens.attributes[at * self.grammar.attributes];
            let label = if action == SHIFT_BARE { tag } else { label };
            let (rule, opening, closing) = (tag, tag, tag);
            let (start, end, head, tail) = (at, at + 1, at, at);
            (
                Item { label, rule, opening, closing, start, end, head, tail, joined: false },
                previous,
            )
        } else {
            let parent = match action {
                ATTACH => left,
                _ => Item { label, rule: left.label, opening: left.label, joined: true, ..left },
            };
            let head = if self.tokens.heads[left.head] { left.head } else { right.head };
            let (rule, closing) = (parent.rule.and(right.label), right.label);
            (Item { rule, closing, end: right.end, head, tail: right.head, ..parent }, rest)
        };
        self.states.push(State { top, below, previous, action, score });
        self.states.len() - 1
    }

    /// Find the places of the features of `state`.
    fn locate(&mut self, mut state: usize) {
        let (values, count) = (&mut self.values, self.grammar.attributes);
        let add_token = |values: &mut Vec<Feature>, at: usize| match self
            .tokens
            .attributes
            .get(at * count..(at + 1) * count)
        {
            Some(attributes) => values.extend_from_slice(attributes),
            None => values.resize(values.len() + count, NOTHING),
        };
        values.clear();
        let next = self.states[state].top.end;
        for _ in 0..ITEMS {
            let State { top, below, .. } = &self.states[state];
            if state == 0 {
                values.resize(values.len() + FIELDS.len() + TOKENS.len() * count, NOTHING);
                continue;
            }
            let length = ((top.end - top.start).pow(2).ilog2() as usize).into();
            values.extend([top.label, top.rule, top.opening, top.closing, length]);
            for token in [top.head, top.tail, top.start, top.end - 1] {
                add_token(values, token);
            }
            state = *below;
        }
        (next..next + QUEUE).for_each(|token| add_token(values, token));
        let features = self.grammar.templates.iter().filter_map(|(name, parts)| {
            let mut parts = parts.iter().map(|&part| values[part]);
            parts.try_fold(*name, |feature, value| (value != UNKNOWN).then(|| feature.and(value)))
        });
        self.view.locate(features, &mut self.places);
    }

    /// The best states one action on from `beam`, best first. In training, `gold` is the right
    /// state and action, and every other action gains the margin.
    fn advance(&mut self, beam: &[usize], gold: Option<(usize, Action)>) -> Vec<usize> {
        let size = self.grammar.beam;
        let mut best: Vec<(Reverse<i64>, usize, Action)> = Vec::with_capacity(size + 1);
        for &state in beam {
            self.locate(state);
            self.scores.fill(0);
            self.view.weights.add(&self.places, &mut self.scores);
            let on_gold = gold.filter(|gold| gold.0 == state).map(|gold| gold.1);
            let (moves, top) = (self.moves(state), self.states[state].top);
            let shift_cost = self.tokens.outline.shift_cost(top.start, top.end);
            for action in 0..self.grammar.labels.len() {
                let cost = if self.grammar.is_shift(action) { shift_cost } else { 0 };
                let strays = on_gold.is_some_and(|right| right != action);
                let margin = if strays { self.view.margin } else { 0 };
                let score = self.states[state].score + i64::from(self.scores[action]) + margin;
                let entry = (Reverse(score - cost), state, action);
                if best.get(size - 1).is_none_or(|worst| entry < *worst)
                    && self.grammar.allows(moves, action)
                {
                    best.insert(best.partition_point(|other| *other < entry), entry);
                    best.truncate(size);
                }
            }
        }
        best.into_iter().map(|(score, state, action)| self.apply(state, action, score.0)).collect()
    }

    fn accepts(&mut self, actions: &[Action]) -> bool {
        let step =
            |state, &action| self.allows(state, action).then(|| self.apply(state, action, 0));
        actions.iter().try_fold(0, step).is_some()
            && actions.len() + 1 == 2 * self.tokens.heads.len()
    }

    fn corrections(&mut self, actions: &[Action]) -> Vec<Update> {
        let (mut updates, mut beam, mut gold) = (Vec::new(), vec![0], 0);
        for &action in actions {
            beam = self.advance(&beam, Some((gold, action)));
            let follows = |state: &State| (state.previous, state.action) == (gold, action);
            match beam.iter().find(|&&state| follows(&self.states[state])) {
                Some(&state) => gold = state,
                None => {
                    gold = self.apply(gold, action, 0);
                    self.contrast(gold, beam[0], &mut updates);
                    beam = vec![gold];
                }
            }
        }
        self.contrast(gold, beam[0], &mut updates);
        updates
    }

    /// Reward the actions that led to `right`, and penalise those that led to `wrong`.
    fn contrast(&mut self, mut right: usize, mut wrong: usize, updates: &mut Vec<Update>) {
        while right != wrong {
            for (state, step) in [(&mut right, 1), (&mut wrong, -1)] {
                let State { previous, action, .. } = self.states[*state];
                self.locate(previous);
                updates.extend(self.places.iter().map(|place| (place + action, step)));
                *state = previous;
            }
        }
    }
}

#[cfg(test)]
mod tests;
