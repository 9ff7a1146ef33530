//! Writes a rule as a closure for `folder![..]`.

use kirin_core::{Int, Type};

use super::constructor::{attribute, attributes, parameters, struct_name, takes_result_type};
use super::formula::{Formula, Style};
use super::rule::Rule;
use super::term::Term;
use crate::superoptimize::operation::Operation;

fn leaf_name(rule: &Rule, index: usize) -> String {
    let leaves = &rule.old.leaves;
    let rank =
        leaves[..index].iter().filter(|leaf| leaf.constant.is_some() == leaves[index].constant.is_some()).count();
    if leaves[index].constant.is_some() { ["a", "b", "c"][rank] } else { ["x", "y", "z"][rank] }.into()
}

/// Such as `of_subi`, after the inner statements of its pattern; or else after its answer.
pub fn name(rule: &Rule) -> String {
    let name_of = |part: &Term| {
        if let Term::Apply(operation, _) = part { Some(operation.info().name.replace('.', "_")) } else { None }
    };
    let mut inner: Vec<String> = rule.old.term.parts().into_iter().skip(1).filter_map(name_of).collect();
    inner.dedup();
    match name_of(&rule.new) {
        _ if !inner.is_empty() => format!("of_{}", inner.join("_")),
        Some(answer) => format!("to_{answer}"),
        None => "decided".into(),
    }
}

/// Such as `shrui(shli(x, a), b) = andi(x, -1 >> a), if a == b`.
pub fn identity(rule: &Rule) -> String {
    fn side(rule: &Rule, term: &Term, style: Style<'_>) -> String {
        match term {
            &Term::Leaf(index) => match &rule.old.leaves[index].constant {
                Some(fixed) if !rule.named[index] => number(fixed).to_string(),
                _ => leaf_name(rule, index),
            },
            Term::Number(_, value) => number(value).to_string(),
            Term::Computed(_, formula) => formula.display(style).to_string(),
            Term::Apply(operation, operands) => {
                let attributes = attributes(operation)
                    .map(|(_, value)| value.rsplit("::").next().unwrap_or_default().to_lowercase());
                let arguments =
                    Vec::from_iter(attributes.chain(operands.iter().map(|operand| side(rule, operand, style))));
                format!("{}({})", operation.info().name, arguments.join(", "))
            }
        }
    }
    let style = Style { name: &|leaf| leaf_name(rule, leaf), is_rust: false };
    let conditions = Vec::from_iter(rule.precondition.iter().map(|condition| condition.display(style)));
    let condition = if conditions.is_empty() { String::new() } else { format!(", if {}", conditions.join(" and ")) };
    format!("{} = {}{condition}", side(rule, &rule.old.term, style), side(rule, &rule.new, style))
}

struct Writer<'a> {
    rule: &'a Rule,
    /// Whether it holds of every type, so that none is asked for.
    is_general: bool,
    guards: Vec<String>,
    /// The patterns that take no operand.
    extras: Vec<&'static str>,
    /// The leaves that have been written.
    written: Vec<usize>,
    /// The operands that have a name, with their types.
    typed: Vec<(Type, String)>,
    /// How many inner statements have a name.
    inner: usize,
    /// In a general rule, the first operand of the type that may be any.
    anchor: Option<String>,
}

/// Whether each number that the rule must spell out fits a Rust literal.
fn has_only_literals(rule: &Rule) -> bool {
    let is_too_wide = |part: &Term| match part {
        &Term::Leaf(index) if !rule.named[index] => {
            rule.old.leaves[index].constant.as_ref().is_some_and(|fixed| fixed.to_i128().is_none())
        }
        Term::Number(_, value) => value.to_i128().is_none(),
        _ => false,
    };
    !rule.old.term.parts().into_iter().chain(rule.new.parts()).any(is_too_wide)
}

/// It is `None` if the answer has a type that a rule could not name, or if a number does not fit an `i128`.
pub fn closure(rule: &Rule, is_general: bool) -> Option<String> {
    let Term::Apply(root, operands) = &rule.old.term else { return None };
    if !has_only_literals(rule) {
        return None;
    }
    let mut writer = Writer {
        rule,
        is_general,
        guards: Vec::new(),
        extras: Vec::new(),
        written: Vec::new(),
        typed: Vec::new(),
        inner: 0,
        anchor: None,
    };
    let mut patterns = writer.operand_patterns(root, operands, false);
    for (field, value) in attributes(root) {
        writer.guards.push(format!("this.{field} == {value}"));
        writer.need("Op(this)");
    }
    if takes_result_type(root) {
        writer.need("build @ Build");
        writer.guards.push(has_type("build.result_type()", root.result()));
    }
    let style = Style { name: &|leaf| leaf_name(rule, leaf), is_rust: true };
    writer.guards.extend(rule.precondition.iter().map(|condition| condition.display(style)));
    let answer = match &rule.new {
        Term::Number(ty, bit) if *ty == Type::I1 => bit.is_one().to_string(),
        new => writer.answer(new)?,
    };
    let body =
        if writer.guards.is_empty() { answer } else { format!("if {} {{ {answer} }}", writer.guards.join(" && ")) };
    patterns.extend(writer.extras.iter().map(|&extra| extra.into()));
    let mut patterns = patterns.join(", ");
    for leaf in 0..rule.old.leaves.len() {
        let name = leaf_name(rule, leaf);
        if occurrences(&body, &name).is_empty() {
            drop_binding(&mut patterns, &name);
        }
    }
    Some(format!("|{patterns}| {body},"))
}

/// Makes `name` a `_`, or leaves only its matcher. One that stands twice is kept, since it says that two operands are
/// the same.
fn drop_binding(patterns: &mut String, name: &str) {
    let [start] = occurrences(patterns, name)[..] else { return };
    let end = start + name.len();
    if patterns[end..].starts_with(" @ ") {
        patterns.replace_range(start..end + " @ ".len(), "");
    } else {
        patterns.replace_range(start..end, "_");
    }
}

/// Where `name` stands in `text` as a whole word.
fn occurrences(text: &str, name: &str) -> Vec<usize> {
    let is_word = |&at: &usize| !text[..at].ends_with(is_in_name) && !text[at + name.len()..].starts_with(is_in_name);
    text.match_indices(name).map(|(at, _)| at).filter(is_word).collect()
}

fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

fn built_in(ty: &Type) -> Option<String> {
    match ty.int_width() {
        Some(width) if ty.is_signless_int() => Some(format!("Type::int({width})")),
        _ if ty.is_index() => Some("Type::INDEX".into()),
        _ => None,
    }
}

fn has_type(of: &str, ty: &Type) -> String {
    match built_in(ty) {
        Some(ty) => format!("*{of} == {ty}"),
        None => format!("{of}.to_string() == {:?}", ty.to_string()),
    }
}

fn number(value: &Int) -> i128 {
    if value.width() == 1 { value.is_one().into() } else { value.to_i128().unwrap_or_default() }
}

impl Writer<'_> {
    fn need(&mut self, extra: &'static str) {
        if !self.extras.contains(&extra) {
            self.extras.push(extra);
        }
    }

    /// The patterns of a statement's operands.
    ///
    /// A rule must match no other types than it was proved at, so the type of each value is either asked for, or
    /// *implied*: tied by a type variable to a value whose type is already settled. The type of a result follows from
    /// its operands', or is asked for.
    fn operand_patterns(&mut self, operation: &Operation, operands: &[Term], is_result_implied: bool) -> Vec<String> {
        let mut settled = Vec::new();
        if is_result_implied {
            settled.extend(operation.info().results[0].variable);
        }
        let mut patterns = Vec::new();
        for (field, operand) in operation.info().operands.iter().zip(operands) {
            let is_tied = field.variable.is_some_and(|variable| settled.contains(&variable));
            patterns.push(self.pattern(operand, is_tied));
            settled.extend(field.variable);
        }
        patterns
    }

    fn pattern(&mut self, term: &Term, is_implied: bool) -> String {
        let (operation, operands) = match term {
            Term::Apply(operation, operands) => (operation, operands),
            Term::Leaf(index) => return self.leaf(*index, is_implied),
            Term::Number(..) | Term::Computed(..) => return "_".into(),
        };
        let operands = self.operand_patterns(operation, operands, is_implied);
        let name = format!("s{}", self.inner + 1);
        let before = self.guards.len();
        self.guards.extend(attributes(operation).map(|(field, value)| format!("{name}.{field} == {value}")));
        if takes_result_type(operation) {
            self.guards.push(has_type(&format!("{name}.ty()"), operation.result()));
            self.typed.push((operation.result().clone(), name.clone()));
        }
        let binding = if self.guards.len() > before { format!("{name} @ ") } else { String::new() };
        self.inner += usize::from(!binding.is_empty());
        format!("{binding}{}({})", struct_name(operation), operands.join(", "))
    }

    fn ask_for_type(&mut self, name: &str, ty: &Type) {
        if !self.is_general || *ty == Type::I1 {
            self.guards.push(has_type(&format!("{name}.ty()"), ty));
        } else if let Some(anchor) = &self.anchor {
            // It was proved with one width throughout.
            self.guards.push(format!("{name}.ty() == {anchor}.ty()"));
        } else {
            self.anchor = Some(name.to_owned());
        }
    }

    fn leaf(&mut self, index: usize, is_implied: bool) -> String {
        let leaf = &self.rule.old.leaves[index];
        let name = leaf_name(self.rule, index);
        if self.written.contains(&index) {
            return name;
        }
        self.written.push(index);
        if self.rule.named[index] {
            if is_implied {
                return format!("Splat({name})");
            }
            // The name is the number, so its operand needs another.
            let operand = format!("{name}_operand");
            self.ask_for_type(&operand, &leaf.ty);
            self.typed.push((leaf.ty.clone(), operand.clone()));
            self.guards.push(format!("let Some({name}) = {operand}.constant().splat::<Int>()"));
            return format!("{operand} @ Const");
        }
        if !is_implied || (!self.is_general && leaf.constant.is_none()) {
            self.ask_for_type(&name, &leaf.ty);
        }
        let Some(constant) = &leaf.constant else {
            self.typed.push((leaf.ty.clone(), name.clone()));
            return name;
        };
        match number(constant) {
            0 => format!("{name} @ Zero"),
            1 => format!("{name} @ One"),
            -1 => format!("{name} @ Ones"),
            other => format!("{name} @ {other}"),
        }
    }

    /// The name of the first operand that has this type.
    fn operand_of_type(&self, ty: &Type) -> Option<&str> {
        let (_, name) = self.typed.iter().find(|(own, _)| own == ty)?;
        Some(name)
    }

    fn ty(&self, ty: &Type) -> Option<String> {
        built_in(ty).or_else(|| Some(format!("{}.ty().clone()", self.operand_of_type(ty)?)))
    }

    fn answer(&self, term: &Term) -> Option<String> {
        Some(match term {
            &Term::Leaf(index) if self.rule.named[index] => {
                self.answer(&Term::Computed(self.rule.old.leaves[index].ty.clone(), Formula::Name(index)))?
            }
            Term::Leaf(index) => leaf_name(self.rule, *index),
            Term::Number(ty, value) => match self.operand_of_type(ty) {
                Some(name) if built_in(ty).is_some() => format!("{name}.number({})", number(value)),
                Some(name) => format!("{name}.like(Int::new({}, {}))", value.width(), number(value)),
                None if self.is_general => return None,
                None => format!("Constant::new({}, Int::new({}, {}))", self.ty(ty)?, value.width(), number(value)),
            },
            Term::Computed(ty, formula) => {
                let mut value =
                    formula.display(Style { name: &|leaf| leaf_name(self.rule, leaf), is_rust: true }).to_string();
                if matches!(formula, Formula::Name(_)) {
                    value += ".clone()";
                }
                match self.operand_of_type(ty) {
                    Some(name) => format!("{name}.like({value})"),
                    None if self.is_general => return None,
                    None => format!("Constant::new({}, {value})", self.ty(ty)?),
                }
            }
            Term::Apply(operation, operands) => {
                let mut operands = operands.iter();
                let mut arguments = Vec::new();
                for word in parameters(operation) {
                    arguments.push(match word {
                        "$" => self.answer(operands.next()?)?,
                        ":" => self.ty(operation.result())?,
                        _ => {
                            let (_, value) = attribute(operation, word)?;
                            value
                        }
                    });
                }
                format!("{}::new({})", struct_name(operation), arguments.join(", "))
            }
        })
    }
}
