//! The control flow of random programs. Every loop ends.

use super::Generator;

impl Generator {
    /// Writes a private function with two returns, which may call those before it.
    pub(super) fn helper(&mut self, name: &str) {
        let ty = self.ty.clone();
        let condition = self.condition();
        self.line(format_args!("cf.cond_br {condition}, ^yes, ^no"));
        for label in ["^yes:", "^no:"] {
            self.line(label);
            let value = self.scope(&[], 1, true);
            self.line(format_args!("return {value} : {ty}"));
        }
        let body = std::mem::take(&mut self.text);
        self.helpers += &format!("func.func private @{name}(%a: {ty}, %b: {ty}, %c: {ty}) -> {ty} {{\n{body}}}\n");
        self.conditions.clear();
    }

    fn types(&self, count: usize) -> String {
        vec![&self.ty[..]; count].join(", ")
    }

    fn operands(&mut self, count: usize) -> String {
        (0..count).map(|_| self.operand()).collect::<Vec<_>>().join(", ")
    }

    /// Fills a nested scope in which `arguments` can be used, and gives `count` values to leave it with.
    fn scope(&mut self, arguments: &[&str], count: usize, may_branch: bool) -> String {
        let values = self.values.len();
        let conditions = self.conditions.len();
        let floats = self.floats.len();
        let vectors = self.vectors.len();
        let outer = std::mem::replace(&mut self.may_branch, may_branch);
        self.values.extend(arguments.iter().map(|&argument| argument.to_owned()));
        self.depth += 1;
        let size = self.rng.usize(..8).saturating_sub(2);
        self.fill(size);
        let leaving = self.operands(count);
        self.depth -= 1;
        self.may_branch = outer;
        self.values.truncate(values);
        self.conditions.truncate(conditions);
        self.floats.truncate(floats);
        self.vectors.truncate(vectors);
        leaving
    }

    fn region(&mut self, arguments: &[&str], count: usize, may_branch: bool, closing: &str) {
        let values = self.scope(arguments, count, may_branch);
        self.line(format!("scf.yield {values} : {}\n{closing}", self.types(count)));
    }

    /// Lets later statements use the second of two results, and gives the first.
    fn pair(&mut self, name: &str) -> String {
        self.values.push(format!("{name}#1"));
        format!("{name}#0")
    }

    fn conditional(&mut self, condition: &str) -> String {
        let name = self.name('%');
        self.line(format!("{name}:2 = scf.if {condition} -> ({}) {{", self.types(2)));
        self.region(&[], 2, false, "} else {");
        self.region(&[], 2, false, "}");
        self.pair(&name)
    }

    fn counted_loop(&mut self) -> String {
        let [lower, upper, step] = [self.rng.i8(-2..2), self.rng.i8(-2..5), self.rng.i8(1..4)]
            .map(|bound| self.define(format!("arith.constant {bound} : i4")));
        let upper = match self.rng.u8(..4) {
            0 => self.define(format!("arith.addi {lower}, {upper} : i4")),
            1 => {
                let condition = self.condition();
                self.define(format!("arith.select {condition}, {lower}, {upper} : i4"))
            }
            _ => upper,
        };
        let ([name, counter, x, y], first, second) = ([(); 4].map(|()| self.name('%')), self.operand(), self.operand());
        let sign = self.pick(&["", "", "unsigned"]);
        let types = self.types(2);
        self.line(format!("{name}:2 = scf.for {sign} {counter} = {lower} to {upper} step {step} iter_args({x} = {first}, {y} = {second}) -> ({types}) : i4 {{"));
        let is_late = self.define(format!("arith.cmpi sgt, {counter}, {lower} : i4"));
        self.conditions.push(is_late);
        self.region(&[&x, &y], 2, false, "}");
        self.conditions.pop();
        self.pair(&name)
    }

    fn while_loop(&mut self) -> String {
        let ([name, count, x, y, next, p, q], ty) = ([(); 7].map(|()| self.name('%')), self.ty.clone());
        let [zero, one, bound] =
            [0, 1, self.rng.u8(..3)].map(|number| self.define(format!("arith.constant {number} : index")));
        let first = self.operand();
        let second = self.operand();
        self.line(format!("{name}:3 = scf.while ({count} = {zero}, {x} = {first}, {y} = {second}) : (index, {ty}, {ty}) -> ({ty}, {ty}, index) {{"));
        let (passed, go) =
            (self.scope(&[&x, &y], 2, false), self.define(format!("arith.cmpi ult, {count}, {bound} : index")));
        self.line(format!("scf.condition({go}) {passed}, {count} : {ty}, {ty}, index\n}} do {{\n^body({p}: {ty}, {q}: {ty}, {next}: index):"));
        let again = self.define(format!("arith.cmpi uge, {next}, {bound} : index"));
        self.conditions.push(again);
        let (carried, step) =
            (self.scope(&[&p, &q], 2, false), self.define(format!("arith.addi {next}, {one} : index")));
        self.conditions.pop();
        self.line(format!("scf.yield {step}, {carried} : index, {ty}, {ty}\n}}"));
        self.pair(&name)
    }

    /// A branch, or a switch, whose ways meet again; some at once, and some through each other.
    fn branches(&mut self) -> String {
        let ([left, right, join], [x, y, name], ty) =
            ([(); 3].map(|()| self.name('^')), [(); 3].map(|()| self.name('%')), self.ty.clone());
        let way = |this: &mut Self, labels: &[&String]| {
            format!("{}({} : {ty})", labels[this.rng.usize(..labels.len())], this.operand())
        };
        let [first, second, third] = [(); 3].map(|()| way(self, &[&left, &right, &join]));
        let branch = match self.rng.u8(..3) {
            0 => format!("cf.switch {} : {ty}, [default: {first}, 0: {second}, -1: {third}]", self.operand()),
            _ => format!("cf.cond_br {}, {first}, {second}", self.condition()),
        };
        self.line(format!("{branch}\n{left}({x}: {ty}):"));
        let value = self.scope(&[&x], 1, true);
        let next = if self.rng.bool() { &right } else { &join };
        self.line(format!("cf.br {next}({value} : {ty})\n{right}({y}: {ty}):"));
        let value = self.scope(&[&y], 1, true);
        self.line(format!("cf.br {join}({value} : {ty})\n{join}({name}: {ty}):"));
        name
    }

    fn block_loop(&mut self) -> String {
        let ([head, body, exit], [count, x], ty) =
            ([(); 3].map(|()| self.name('^')), [(); 2].map(|()| self.name('%')), self.ty.clone());
        let [zero, one, bound] =
            [0, 1, self.rng.u8(..3)].map(|number| self.define(format!("arith.constant {number} : index")));
        let first = self.operand();
        self.line(format!("cf.br {head}({zero}, {first} : index, {ty})\n{head}({count}: index, {x}: {ty}):"));
        let go = self.define(format!("arith.cmpi ult, {count}, {bound} : index"));
        self.line(format!("cf.cond_br {go}, {body}, {exit}\n{body}:"));
        let value = self.scope(&[&x], 1, true);
        let next = self.define(format!("arith.addi {count}, {one} : index"));
        self.line(format!("cf.br {head}({next}, {value} : index, {ty})\n{exit}:"));
        x
    }

    pub(super) fn control(&mut self) -> String {
        let ty = self.ty.clone();
        let name = self.name('%');
        match self.rng.u8(..if self.may_branch { 14 } else { 10 }) {
            0..3 => {
                let condition = self.condition();
                let other = self.condition();
                let first = self.conditional(&condition);
                if self.rng.bool() { first } else { self.conditional(&other) }
            }
            3 | 4 => self.counted_loop(),
            5 => self.while_loop(),
            6 => {
                let key = format!("arith.index_cast {} : {ty} to index", self.operand());
                let key = self.define(key);
                self.line(format!("{name}:2 = scf.index_switch {key} -> {ty}, {ty} case 0 {{"));
                for closing in ["} case -1 {", "} default {", "}"] {
                    self.region(&[], 2, false, closing);
                }
                self.pair(&name)
            }
            7 => {
                self.line(format!("{name} = scf.execute_region -> {ty} {{"));
                self.region(&[], 1, true, "}");
                name
            }
            8 if !self.helpers.is_empty() => {
                let callee = if self.helpers.contains("@second") { self.pick(&["first", "second"]) } else { "first" };
                let call = format!("func.call @{callee}({}) : ({}) -> {ty}", self.operands(3), self.types(3));
                self.define(call)
            }
            8 | 9 => {
                let condition = self.condition();
                let logged = if self.rng.u8(..4) == 0 {
                    format!("cf.assert {condition}, \"no\"")
                } else {
                    format!("effect.log {} : {ty}", self.value())
                };
                self.line(format!("scf.if {condition} {{ {logged} }}"));
                self.value()
            }
            10 => self.block_loop(),
            _ => self.branches(),
        }
    }
}
