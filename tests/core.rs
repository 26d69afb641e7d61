//! The core against textbook versions, without Python.

use arsrl::examples::Examples;
use arsrl::forest::{Forest, NodeId};
use arsrl::kernel::{Kind, Part, Simple, Space, TreeKernel, gram};
use arsrl::progress::Monitor;
use arsrl::solver::{Settings, Task, solve};
use arsrl::svmlight::Source;
use arsrl::{Error, brackets};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const KERNEL: [Part; 1] = [Part::Simple(Simple {
    kind: Kind::TreeKernel(TreeKernel { decay: 0.4, subsets: true, leaves: false }),
    column: 0,
    weight: 1.0,
    normalize: false,
})];
const SETTINGS: Settings =
    Settings { c: Some(1.0), cost_factor: 2.0, tolerance: 1e-4, cache_mb: 0.001 };

fn trees() -> impl Strategy<Value = Vec<String>> {
    let tree = "\\([XY] \\([uv]\\)\\)".prop_recursive(4, 12, 3, |below| {
        ("[AB]", prop::collection::vec(below, 1..4))
            .prop_map(|(label, children)| format!("({label} {})", children.concat()))
    });
    prop::collection::vec(tree, 2..40)
}

fn examples(texts: &[String]) -> Examples {
    let trees = brackets::read(texts, &Monitor::default()).unwrap();
    Examples { len: texts.len(), trees: vec![trees], ..Examples::default() }
}

fn inner_nodes(forest: &Forest, node: NodeId) -> Vec<NodeId> {
    let below = forest.children(node).flat_map(|child| inner_nodes(forest, child));
    below.chain((!forest.is_leaf(node)).then_some(node)).collect()
}

fn delta(forest: &Forest, a: NodeId, b: NodeId) -> f64 {
    if forest.is_leaf(a) || forest.production(a) != forest.production(b) {
        return 0.0;
    }
    let pairs = forest.children(a).zip(forest.children(b));
    0.4 * pairs.map(|(a, b)| 1.0 + delta(forest, a, b)).product::<f64>()
}

fn pairwise(examples: &Examples, i: usize, j: usize) -> f64 {
    let column = &examples.trees[0];
    let [left, right] = [i, j].map(|row| inner_nodes(&column.forest, column.roots[row].unwrap()));
    left.iter().flat_map(|&a| right.iter().map(move |&b| delta(&column.forest, a, b))).sum()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(0),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn trees_survive_saving_and_writing(texts in trees()) {
        let loaded = Examples::load(examples(&texts).save()).unwrap();
        for (text, root) in texts.iter().zip(&loaded.trees[0].roots) {
            let mut written = Vec::new();
            brackets::write(&loaded.trees[0].forest, root.unwrap(), &mut written);
            prop_assert_eq!(text.as_bytes(), written);
        }
    }

    #[test]
    fn batched_values_are_the_pairwise_ones(texts in trees()) {
        let (set, monitor) = (examples(&texts), Monitor::default());
        let space = Space::new(&set, &KERNEL, &monitor).unwrap();
        for (cell, value) in gram(&set, &set, &KERNEL, &monitor).unwrap().into_iter().enumerate() {
            let (i, j) = (cell / set.len, cell % set.len);
            let expected = pairwise(&set, i, j);
            prop_assert!((value - expected).abs() <= 1e-5 * expected);
            prop_assert!(i != j || (space.bound(i) - expected).abs() <= 1e-9 * expected);
        }
    }

    #[test]
    fn solutions_are_optimal(texts in trees(), classes in prop::collection::vec(0..2u32, 40)) {
        let (set, monitor) = (examples(&texts), Monitor::default());
        let space = Space::new(&set, &KERNEL, &monitor).unwrap();
        let task = Task::Classes { classes: classes[..set.len].to_vec(), positives: vec![1] };
        let solution = solve(&space, &task, None, SETTINGS, &monitor).unwrap();
        let support = || solution.support.iter().zip(&solution.coefficients);
        for (row, &class) in classes[..set.len].iter().enumerate() {
            let (sign, bound) = if class == 1 { (1.0, 2.0) } else { (-1.0, 1.0) };
            let sum: f64 = support().map(|(&other, beta)| beta * pairwise(&set, row, other)).sum();
            let margin = sign * (sum + solution.intercepts[0]);
            let alpha = support().find(|pair| *pair.0 == row).map_or(0.0, |pair| sign * pair.1);
            prop_assert!((0.0..=bound).contains(&alpha));
            prop_assert!(alpha == bound || margin > 1.0 - 3e-4);
            prop_assert!(alpha == 0.0 || margin < 1.0 + 3e-4);
        }
    }

    #[test]
    fn any_line_gives_examples_or_an_error(line in r"1 (\|[BE][TV]\||[() 1:aé\n]){0,40}") {
        let source = Source { text: line.as_bytes(), name: "f", first_line: 1, needs_class: true };
        match source.read(&Monitor::default()) {
            Ok(read) => prop_assert_eq!(read.labels.len(), read.examples.len),
            Err(error) => prop_assert!(error.to_string().starts_with("f:")),
        }
    }
}

#[test]
fn equal_subtrees_are_stored_once() {
    let set = examples(&["(S (N a)(N a))".into(), "(T (N a))".into()]);
    assert_eq!(set.trees[0].forest.nodes().len(), 4);
}

#[test]
fn a_stopped_monitor_interrupts_the_solver() {
    let (set, monitor) = (examples(&["(N a)".into(), "(N b)".into()]), Monitor::default());
    let space = Space::new(&set, &KERNEL, &monitor).unwrap();
    monitor.stop();
    let task = Task::Classes { classes: vec![0, 1], positives: vec![1] };
    assert_eq!(solve(&space, &task, None, SETTINGS, &monitor), Err(Error::Interrupted));
}
