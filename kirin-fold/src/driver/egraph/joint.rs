//! What a rule with several roots has answered, kept so that extraction can switch both roots in one move.

use egg::Id;
use kirin_core::__engine::Id as _;

use super::window::Window;
use crate::graph::NodeId;
use crate::graph::plan::Plan;

pub(super) struct Joint {
    pub firing: u32,
    /// A class of each of the two roots.
    pub roots: [Id; 2],
    /// The classes of their results, each with the class that may replace it.
    pub replacements: Vec<(Id, Id)>,
    /// The new classes that both roots need, operands first. They are paid for once.
    pub shared: Vec<Id>,
}

impl Joint {
    /// That of the firing which is being added. `built` has the class of each value that `plan` staged.
    pub fn new(window: &Window, root: NodeId, plan: &Plan, built: &[Id]) -> Self {
        let first_staged = window.snapshot.classes.count();
        let own_results = window.snapshot.results(root).len();
        // For each staged value, whether the first root needs it, and whether the second does.
        let mut is_needed = vec![[false; 2]; built.len()];
        let mut replacements = Vec::new();
        for (position, new) in plan.results.iter().enumerate() {
            let Some(new) = *new else { continue };
            replacements.push((window.replaced_class(root, plan, position), window.resolve(built, new)));
            if let Some(staged) = new.index().checked_sub(first_staged) {
                is_needed[staged][usize::from(position >= own_results)] = true;
            }
        }

        let mut shared = Vec::new();
        let mut end = built.len();
        for step in plan.steps.iter().rev() {
            let results = end - step.types.len()..end;
            end = results.start;
            let needs = [0, 1].map(|root| is_needed[results.clone()].iter().any(|needs| needs[root]));
            if needs == [true, true] {
                shared.extend(&built[results]);
            }
            for staged in step.operands.iter().filter_map(|operand| operand.index().checked_sub(first_staged)) {
                is_needed[staged] = [0, 1].map(|root| is_needed[staged][root] || needs[root]);
            }
        }
        shared.reverse();

        let roots = [0, own_results].map(|position| window.replaced_class(root, plan, position));
        Self { firing: window.history.next_firing(), roots, replacements, shared }
    }
}
