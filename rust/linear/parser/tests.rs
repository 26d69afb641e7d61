use super::*;
use proptest::prelude::*;

fn parser(table: Vec<i16>) -> Parser {
    let list = |names: &str| names.split(',').map(String::from).collect::<Vec<_>>();
    let templates = list("s0.label s1.rule,s0.head.tag q0.tag,s1.tail.word s0.length");
    let grammar = Grammar::new(&list("NP"), &list("NP,S"), &list("tag,word"), &templates, 256);
    Parser::new(grammar.unwrap(), table).unwrap()
}

fn tokens(parser: &Parser, given: &[(bool, &str)]) -> Tokens {
    let given = given.iter().map(|&(is_head, attributes)| Token { is_head, attributes });
    parser.grammar.tokens(&given.collect::<Vec<_>>())
}

/// The spans of the finished nodes that `actions` build.
fn nodes(parser: &Parser, actions: &[Action]) -> Vec<(usize, usize)> {
    let (mut stack, mut nodes) = (Vec::<(usize, usize)>::new(), Vec::new());
    for &action in actions {
        if parser.grammar.is_shift(action) {
            let at = stack.last().map_or(0, |top| top.1);
            stack.push((at, at + 1));
        } else {
            let (right, left) = (stack.pop().unwrap(), stack.pop().unwrap());
            nodes.extend([right].into_iter().chain((action != ATTACH).then_some(left)));
            stack.push((left.0, right.1));
        }
    }
    [nodes, stack].concat()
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
        let tokens = tokens(&parser, &[(false, "CC\tw"), (true, "VB"), (true, "NN\tx")]);
        let mut search = Search::new(&parser.grammar, View::whole(&parser.weights), &tokens);
        let parses = all_parses(&mut search, 0);
        // Each token is bare or not. Two nestings have four labellings, and a flat phrase two.
        prop_assert_eq!(parses.len(), 8 * (2 * 4 + 2));
        let best = parses.iter().map(|parse| parse.0).max().unwrap();
        prop_assert!(parses.contains(&(best, parser.parse(&tokens))));
    }

    #[test]
    fn spans_that_do_not_cross_all_become_nodes(
        table in prop::collection::vec(-9999..9999i16, 300),
        drawn in prop::collection::vec((0..9usize, 1..9usize, 0..9usize), 0..9),
    ) {
        let mut parser = parser(table);
        parser.grammar.beam = 1;
        let plain = || tokens(&parser, &[(true, "NN\tx"); 9]);
        let mut spans = Vec::new();
        for (start, length, predicate) in drawn {
            spans.push(ArgumentSpan { start, end: start + length, predicate });
            if plain().around(&spans).is_err() {
                spans.pop();
            }
        }
        let actions = parser.parse(&plain().around(&spans).unwrap());
        prop_assert_eq!(actions.len(), 17);
        let nodes = nodes(&parser, &actions);
        prop_assert!(spans.iter().all(|span| nodes.contains(&(span.start, span.end))));
    }
}

#[test]
fn training_refuses_actions_that_build_no_tree_and_stops_on_request() {
    let schedule = Schedule { epochs: 1, margin: 1, dropout: 0.0 };
    let (mut parser, monitor) = (parser(vec![0; 99]), Monitor::default());
    let mut train = |actions: &[Action]| {
        let tokens = tokens(&parser, &[(true, "VB"), (true, "NN")]);
        parser.train(&[(tokens, actions.to_vec())], schedule, &monitor)
    };
    for actions in [&[1, 1][..], &[1, 1, 0], &[1, 3, 1], &[1, 1, 9]] {
        assert!(matches!(train(actions), Err(Error::Input(_))));
    }
    assert_eq!(train(&[1, 2, 4]), Ok(()));
    monitor.stop();
    assert_eq!(train(&[1, 2, 4]), Err(Error::Interrupted));
}
