use super::*;
use proptest::prelude::*;

fn parser(table: Vec<i16>) -> Parser {
    let list = |names: &str| names.split(',').map(String::from).collect::<Vec<_>>();
    let templates = list("s0.label s1.rule,s0.head.tag q0.tag,s1.tail.word s0.length");
    let grammar = Grammar::new(&list("NP"), &list("NP,S"), &list("tag,word"), &templates, 256);
    Parser::new(grammar.unwrap(), table).unwrap()
}

/// Every parse that goes on from `state`, with its score summed one weight at a time.
fn all_parses(search: &mut Search, state: usize) -> Vec<(i64, Vec<Action>)> {
    search.locate(state);
    let (places, mut parses) = (search.places.clone(), Vec::new());
    for action in 0..search.grammar.labels.len() {
        if search.allows(state, action) {
            let table = &search.view.weights.table;
            let own: i64 = places.iter().map(|place| i64::from(table[place + action])).sum();
            let next = search.apply(state, action, 0);
            let rests = all_parses(search, next).into_iter();
            parses.extend(rests.map(|(score, rest)| (own + score, [vec![action], rest].concat())));
        }
    }
    if parses.is_empty() { vec![(0, Vec::new())] } else { parses }
}

proptest! {
    #[test]
    fn a_wide_beam_finds_the_best_of_all_parses(table in prop::collection::vec(-99..99i16, 300)) {
        let parser = parser(table);
        let tokens = parser.grammar.tokens(&[(false, "CC\tw"), (true, "VB"), (true, "NN\tx")]);
        let mut search = Search::new(&parser.grammar, View::whole(&parser.weights), &tokens);
        let parses = all_parses(&mut search, 0);
        // Each token is bare or not. Two nestings have four labellings, and a flat phrase two.
        prop_assert_eq!(parses.len(), 8 * (2 * 4 + 2));
        let best = parses.iter().map(|parse| parse.0).max().unwrap();
        prop_assert!(parses.contains(&(best, parser.parse(&tokens))));
    }
}

#[test]
fn training_refuses_actions_that_build_no_tree_and_stops_on_request() {
    let schedule = Schedule { epochs: 1, margin: 1, dropout: 0.0 };
    let (mut parser, monitor) = (parser(vec![0; 99]), Monitor::default());
    let mut train = |actions: &[Action]| {
        let tokens = parser.grammar.tokens(&[(true, "VB"), (true, "NN")]);
        parser.train(&[(tokens, actions.to_vec())], schedule, &monitor)
    };
    for actions in [&[1, 1][..], &[1, 1, 0], &[1, 3, 1], &[1, 1, 9]] {
        assert!(matches!(train(actions), Err(Error::Input(_))));
    }
    assert_eq!(train(&[1, 2, 4]), Ok(()));
    monitor.stop();
    assert_eq!(train(&[1, 2, 4]), Err(Error::Interrupted));
}
