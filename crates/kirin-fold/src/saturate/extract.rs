//! Takes a cheaper program from the e-graph, by improving the IR one statement at a time.
//!
//! At each statement, in order, the e-graph is searched for the cheapest way to compute its value there. A value that is
//! in scope and needed anyway is free, which is how sharing is counted once. The statement is replaced if what is built
//! costs less than what dies with it. So nothing is used out of scope or moved above its guard, and the program never
//! gets costlier.

use kirin_core::{Block, Ir, Result, Stmt, StmtRef, Value};
use smallvec::SmallVec;

use super::cost::{self, Cost};
use super::egraph::{INPUT, Node, Operation, Window, is_movable};
use crate::graph::Graph;
use crate::schedule::{Place, Schedule, Step};
use crate::{Optimizer, Report, dce};

/// How many statements that die with the root are taken into account.
const MOST_DYING: usize = 32;

/// How many nodes may be looked at, for each statement that dies.
const WORK_PER_STATEMENT: usize = 96;

/// Which values can be used at the statement that has been reached.
pub(super) struct Scope<'a> {
    places: &'a [Place],
    is_open: Vec<bool>,
    /// By value. One that is past the end was built by extraction, at a place that has been passed.
    is_passed: Vec<bool>,
}

impl<'a> Scope<'a> {
    pub fn new(ir: &Ir, schedule: &'a Schedule) -> Self {
        Self {
            places: &schedule.places,
            is_open: vec![false; ir.block_capacity()],
            is_passed: vec![false; ir.value_capacity()],
        }
    }

    fn place(&self, block: Option<Block>) -> Place {
        block.map(|block| self.places[block.index()]).unwrap_or_default()
    }

    fn allows(&self, ir: &Ir, value: Value, here: Place) -> bool {
        self.is_passed.get(value.index()) != Some(&false)
            && ir.has_value(value)
            && ir.defining_block(value).is_some_and(|block| {
                self.is_open[block.index()] && self.places[block.index()].enclosure == here.enclosure
            })
    }
}

/// A way to get the value of a class.
#[derive(Clone, Copy)]
enum Choice {
    Existing(Value),
    /// The constant of the class.
    Constant,
    Node(u32),
    /// The value of a class that refines it, by this rule.
    Refined(u32, u32),
}

#[derive(Clone, Copy, Default)]
struct Memo {
    /// The root for which this holds.
    root: u32,
    /// How many levels were searched.
    depth: usize,
    best: Option<(Cost, Choice)>,
}

struct Dying {
    stmt: Stmt,
    cost: Cost,
}

/// What a replacement builds, and which of the dying statements it still needs.
#[derive(Default)]
struct Tally {
    nodes: SmallVec<[u32; 8]>,
    built: Cost,
    kept: u64,
}

struct Extractor<'a> {
    window: &'a Window,
    optimizer: &'a Optimizer,
    /// By class: values of the IR that equal or refine it.
    values: Vec<SmallVec<[Value; 2]>>,
    memos: Vec<Memo>,
    root: u32,
    root_class: u32,
    here: Place,
    block: Option<Block>,
    kind: u16,
    /// The root, then the statements that nothing else needs. Each comes after its users.
    dying: Vec<Dying>,
    work_left: usize,
    /// Only for a drawing: each statement that is built, with its node.
    placed: Option<&'a mut Vec<(Stmt, Node)>>,
}

/// Goes through `steps`, and tells whether anything was replaced.
pub(super) fn run(
    ir: &mut Ir,
    steps: &[Step],
    window: &Window,
    scope: &mut Scope<'_>,
    optimizer: &Optimizer,
    report: &mut Report,
    placed: Option<&mut Vec<(Stmt, Node)>>,
) -> Result<bool> {
    let count = window.snapshot.classes.len();
    let (values, memos) = (vec![SmallVec::new(); count], vec![Memo::default(); count]);
    let mut extractor = Extractor {
        window,
        optimizer,
        values,
        memos,
        root: 0,
        root_class: 0,
        here: Place::default(),
        block: None,
        kind: 0,
        dying: Vec::new(),
        work_left: 0,
        placed,
    };
    for &(value, id) in &window.values {
        extractor.values[usize::from(window.egraph.find(id))].push(value);
    }
    let (mut members, mut has_changed) = (window.stmts.iter().peekable(), false);
    for &step in steps {
        match step {
            Step::Open(block) => {
                scope.is_open[block.index()] = true;
                ir.arguments(block).for_each(|argument| scope.is_passed[argument.index()] = true);
            }
            Step::Close(block) => scope.is_open[block.index()] = false,
            Step::Stmt(stmt) => {
                let results = ir.stmt(stmt).results().collect::<SmallVec<[Value; 2]>>();
                if members.next_if_eq(&&stmt).is_some() {
                    has_changed |= extractor.improve(ir, scope, stmt, report)?;
                }
                results.iter().for_each(|result| scope.is_passed[result.index()] = true);
            }
        }
    }
    Ok(has_changed)
}

impl Extractor<'_> {
    fn improve(&mut self, ir: &mut Ir, scope: &Scope<'_>, stmt: Stmt, report: &mut Report) -> Result<bool> {
        let view = ir.stmt(stmt);
        let used = view.results().filter(|&result| ir.is_used(result));
        let wanted: SmallVec<[(Value, u32); 2]> =
            used.filter_map(|result| Some((result, self.window.class_of(result)?))).collect();
        (self.root, self.here, self.kind) = (self.root + 1, scope.place(view.parent_block()), view.kind());
        self.block = view.parent_block();
        self.find_dying(view);
        let Some(choices) = self.cheapest_replacement(ir, scope, &wanted) else { return Ok(false) };

        let (mut rules, location) = (Vec::new(), view.location());
        for (&(result, class), choice) in wanted.iter().zip(choices) {
            let new = self.build(ir, stmt, class, choice, &mut rules)?;
            if matches!(choice, Choice::Existing(_) | Choice::Constant) {
                rules.extend(&self.window.egraph[(class as usize).into()].data.united_by);
            }
            ir.replace_uses(result, new)?;
        }
        for dying in &self.dying {
            if dce::is_dead(ir.stmt(dying.stmt)) {
                ir.delete(dying.stmt)?;
            }
        }
        rules.sort_unstable();
        rules.dedup();
        rules
            .into_iter()
            .filter(|&rule| rule != INPUT)
            .for_each(|rule| report.record(self.optimizer, rule, || location.clone()));
        Ok(true)
    }

    fn find_dying(&mut self, root: StmtRef<'_>) {
        let ir = root.ir();
        self.dying.clear();
        self.dying.push(Dying { stmt: root.id(), cost: cost::of_stmt(root, self.optimizer) });
        let mut next = 0;
        while let Some(user) = self.dying.get(next).map(|dying| ir.stmt(dying.stmt)) {
            for definition in user.operands().filter_map(|operand| ir.defining_stmt(operand)) {
                let is_dying = |stmt: StmtRef<'_>| self.dying.iter().any(|dying| dying.stmt == stmt.id());
                let mut uses = definition.results().flat_map(|result| ir.uses(result));
                if self.dying.len() < MOST_DYING
                    && is_movable(definition)
                    && !is_dying(definition)
                    && uses.all(|found| is_dying(found.stmt))
                {
                    self.dying.push(Dying { stmt: definition.id(), cost: cost::of_stmt(definition, self.optimizer) });
                }
            }
            next += 1;
        }
    }

    /// The dying statements that `value` needs, as bits.
    fn needed_by(&self, ir: &Ir, value: Value, mut needed: u64) -> u64 {
        let definition = ir.defining_stmt(value);
        match definition.and_then(|stmt| Some((stmt, self.dying.iter().position(|dying| dying.stmt == stmt.id())?))) {
            Some((stmt, position)) if needed & 1 << position == 0 => {
                needed |= 1 << position;
                stmt.operands().fold(needed, |needed, operand| self.needed_by(ir, operand, needed))
            }
            _ => needed,
        }
    }

    fn dying_cost(&self, is_counted: impl Fn(usize, &Dying) -> bool) -> Cost {
        self.dying
            .iter()
            .enumerate()
            .filter(|(position, dying)| is_counted(*position, dying))
            .map(|(_, dying)| dying.cost)
            .sum()
    }

    /// A choice for each wanted result that together cost less than what they make dead.
    fn cheapest_replacement(
        &mut self,
        ir: &Ir,
        scope: &Scope<'_>,
        wanted: &[(Value, u32)],
    ) -> Option<SmallVec<[Choice; 2]>> {
        let ((_, first), others) = wanted.split_first()?;
        // A cost model may favour more statements than there were.
        let depth = self.dying.len() + usize::from(self.optimizer.cost_model.is_some());
        self.work_left = WORK_PER_STATEMENT * self.dying.len();
        let mut choices: SmallVec<[Choice; 2]> = [Choice::Constant].into_iter().collect();
        self.root_class = *first;
        // No way to compute the root may rest on the root.
        self.memos[*first as usize] = Memo { root: self.root, depth: usize::MAX, best: None };
        for &(_, class) in others {
            choices.push(self.best(ir, scope, class, depth)?.1);
        }
        // The search prices a term as a tree, so each way to compute the root is priced again with its sharing.
        let mut options: SmallVec<[Choice; 8]> = SmallVec::new();
        self.each_option(ir, scope, *first, depth, &mut |_, choice| options.push(choice));
        let mut least = (self.dying_cost(|_, _| true), None);
        for option in options {
            choices[0] = option;
            let mut tally = Tally::default();
            wanted.iter().zip(&choices).for_each(|(_, &choice)| self.tally(ir, scope, choice, &mut tally));
            let total = tally.built + self.dying_cost(|position, _| tally.kept & 1 << position != 0);
            // What is built here must be paid for by statements that ran as often: nothing sinks into a loop.
            let runs_as_often = |dying: &Dying| scope.place(ir.stmt(dying.stmt).parent_block()).zone == self.here.zone;
            if total < least.0
                && tally.built
                    <= self.dying_cost(|position, dying| tally.kept & 1 << position == 0 && runs_as_often(dying))
            {
                least = (total, Some(option));
            }
        }
        choices[0] = least.1?;
        Some(choices)
    }

    /// The cheapest way to get `class` with at most `depth` levels of new statements.
    fn best(&mut self, ir: &Ir, scope: &Scope<'_>, class: u32, depth: usize) -> Option<(Cost, Choice)> {
        let memo = self.memos[class as usize];
        if memo.root == self.root && (memo.best.is_some() || memo.depth >= depth) {
            return memo.best;
        }
        // While it is searched, a class is no way to compute itself.
        self.memos[class as usize] = Memo { root: self.root, depth: usize::MAX, best: None };
        let mut best: Option<(Cost, Choice)> = None;
        self.each_option(ir, scope, class, depth, &mut |cost, choice| {
            if best.is_none_or(|(least, _)| cost < least) {
                best = Some((cost, choice));
            }
        });
        self.memos[class as usize] = Memo { root: self.root, depth, best };
        best
    }

    fn each_option(
        &mut self,
        ir: &Ir,
        scope: &Scope<'_>,
        class: u32,
        depth: usize,
        found: &mut dyn FnMut(Cost, Choice),
    ) {
        let window = self.window;
        let snapshot = &window.snapshot;
        if snapshot.constant(snapshot.value(class)).is_some_and(|constant| self.holder(constant).is_some()) {
            return found(0, Choice::Constant);
        }
        for &value in self.values[class as usize].iter().filter(|&&value| scope.allows(ir, value, self.here)) {
            let needed = self.needed_by(ir, value, 0);
            found(
                if needed == 0 { 0 } else { self.dying_cost(|position, _| needed & 1 << position != 0) },
                Choice::Existing(value),
            );
            if needed == 0 {
                return;
            }
        }
        for &(target, rule) in &window.egraph[(class as usize).into()].data.refinements {
            let target = usize::from(window.egraph.find(target)) as u32;
            if self.spend()
                && let Some((cost, _)) = self.best(ir, scope, target, depth)
            {
                found(cost, Choice::Refined(target, rule));
            }
        }
        for node in snapshot.definitions(snapshot.value(class)).filter(|_| depth > 0) {
            let own = self.spend().then(|| self.added_cost(ir, scope, node));
            let add = |sum: Cost, &operand: &u32| Some(sum.saturating_add(self.best(ir, scope, operand, depth - 1)?.0));
            if let Some(cost) = own.and_then(|own| snapshot.operands(node).iter().try_fold(own, add)) {
                found(cost, Choice::Node(node));
            }
        }
    }

    /// What building `node` here adds: nothing, if it spares a statement further down the block.
    fn added_cost(&self, ir: &Ir, scope: &Scope<'_>, node: u32) -> Cost {
        let (snapshot, root) = (&self.window.snapshot, self.dying[0].stmt);
        let is_awaited = |&value: &Value| {
            scope.is_passed.get(value.index()) == Some(&false)
                && ir.defining_stmt(value).is_some_and(|later| {
                    later.id() != root
                        && later.parent_block() == self.block
                        && later.results().len() == 1
                        && is_movable(later)
                })
        };
        let cost = cost::of(Graph::Classes(snapshot), node, self.optimizer);
        let spared = match *snapshot.results(node) {
            [class] if class != self.root_class => self.values[class as usize].iter().copied().find(is_awaited),
            _ => None,
        };
        cost.saturating_sub(
            spared.and_then(|value| ir.defining_stmt(value)).map_or(0, |later| cost::of_stmt(later, self.optimizer)),
        )
    }

    fn spend(&mut self) -> bool {
        self.work_left = self.work_left.saturating_sub(1);
        self.work_left > 0
    }

    fn holder(&self, constant: &kirin_core::Constant) -> Option<(u16, kirin_core::__private::Attributes)> {
        self.window.snapshot.group.constant_holder(Some(self.kind), constant)
    }

    /// The choice that the search made for a class that a chosen term needs.
    fn chosen(&self, class: u32) -> Choice {
        self.memos[class as usize].best.expect("a term is offered only once its operands have choices").1
    }

    /// What tells a statement from others, although it is listed once for each result.
    fn identity(&self, node: u32) -> (u32, &[u32]) {
        (self.window.snapshot.nodes[node as usize].operation, self.window.snapshot.operands(node))
    }

    fn tally(&self, ir: &Ir, scope: &Scope<'_>, choice: Choice, tally: &mut Tally) {
        match choice {
            Choice::Existing(value) => tally.kept = self.needed_by(ir, value, tally.kept),
            Choice::Refined(class, _) => self.tally(ir, scope, self.chosen(class), tally),
            Choice::Node(node) if tally.nodes.iter().all(|&other| self.identity(other) != self.identity(node)) => {
                tally.nodes.push(node);
                tally.built += self.added_cost(ir, scope, node);
                self.window
                    .snapshot
                    .operands(node)
                    .iter()
                    .for_each(|&operand| self.tally(ir, scope, self.chosen(operand), tally));
            }
            Choice::Node(_) | Choice::Constant => {}
        }
    }

    /// Builds the chosen term before `root`, and notes the rules that it owes to.
    fn build(&mut self, ir: &mut Ir, root: Stmt, class: u32, choice: Choice, rules: &mut Vec<u32>) -> Result<Value> {
        let snapshot = &self.window.snapshot;
        let choice = match self.memos[class as usize].best {
            Some((_, built @ Choice::Existing(_)))
                if matches!(choice, Choice::Node(_)) && self.memos[class as usize].depth == usize::MAX =>
            {
                built
            }
            _ => choice,
        };
        let value = match (choice, snapshot.constant(snapshot.value(class))) {
            (Choice::Existing(value), _) => value,
            (Choice::Refined(target, rule), _) => {
                rules.push(rule);
                self.build(ir, root, target, self.chosen(target), rules)?
            }
            (Choice::Node(node), _) => self.build_node(ir, root, node, rules)?,
            (Choice::Constant, constant) => {
                let (constant, (kind, attributes)) = constant
                    .and_then(|constant| Some((constant, self.holder(constant)?)))
                    .expect("it was chosen for having one");
                let stmt = ir.insert_checked(root, kind, attributes, &[], std::slice::from_ref(constant.ty()));
                return ir.stmt(stmt).single_result();
            }
        };
        self.remember(class, value);
        Ok(value)
    }

    fn build_node(&mut self, ir: &mut Ir, root: Stmt, node: u32, rules: &mut Vec<u32>) -> Result<Value> {
        let snapshot = &self.window.snapshot;
        let flat = &snapshot.nodes[node as usize];
        let Operation::Stmt { kind, attributes, types } = &snapshot.operations[flat.operation] else {
            unreachable!("only statements are listed as nodes")
        };
        let mut operands: SmallVec<[u32; 4]> = SmallVec::new();
        for &operand in snapshot.operands(node) {
            operands.push(self.build(ir, root, operand, self.chosen(operand), rules)?.index() as u32);
        }
        rules.push(flat.rule);
        let stmt = ir.insert_checked(root, *kind, attributes.clone(), &operands, types);
        if let Some(placed) = &mut self.placed {
            let children = snapshot.operands(node).iter().map(|&class| (class as usize).into());
            placed.push((stmt, Node::of(ir.stmt(stmt), flat.operation, children.collect())));
        }
        let results: SmallVec<[Value; 2]> = ir.stmt(stmt).results().collect();
        snapshot.results(node).iter().zip(&results).for_each(|(&class, &result)| self.remember(class, result));
        Ok(results[flat.result as usize])
    }

    /// Makes `value` the way to get `class`, for the rest of this term and for later statements.
    fn remember(&mut self, class: u32, value: Value) {
        self.memos[class as usize] =
            Memo { root: self.root, depth: usize::MAX, best: Some((0, Choice::Existing(value))) };
        if !self.values[class as usize].contains(&value) {
            self.values[class as usize].push(value);
        }
    }
}
