//! The recorded instruction counts, in `benchmarks/instructions.txt`. A line is a count, and then what was counted.

use std::fmt::Write;
use std::fs;

use crate::Result;

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/instructions.txt");

/// How far a count may be over its record, in percent. Another C library or processor moves it by less.
pub const TOLERANCE: u64 = 5;

#[derive(Default)]
pub struct Record(Vec<(String, u64)>);

impl Record {
    pub fn load() -> Result<Self> {
        Self::parse(&fs::read_to_string(PATH)?)
    }

    fn parse(text: &str) -> Result<Self> {
        let mut record = Self::default();
        for (number, line) in (1..).zip(text.lines()) {
            let entry = line.trim().split_once(' ').and_then(|(count, name)| Some((name, count.parse().ok()?)));
            let (name, count) = entry.ok_or(format!("{PATH}:{number}: expected a count and a name"))?;
            record.0.push((name.trim().to_owned(), count));
        }
        Ok(record)
    }

    pub fn get(&self, name: &str) -> Option<u64> {
        self.0.iter().find(|(own, _)| own == name).map(|&(_, count)| count)
    }

    /// Whether `count` is within the tolerance of its record. One that has none is not.
    pub fn allows(&self, name: &str, count: u64) -> bool {
        self.get(name).is_some_and(|recorded| count * 100 <= recorded * (100 + TOLERANCE))
    }

    /// Records `count` if it is new or lower. A record never rises.
    pub fn lower(&mut self, name: &str, count: u64) {
        match self.0.iter_mut().find(|(own, _)| own == name) {
            Some((_, recorded)) => *recorded = count.min(*recorded),
            None => self.0.push((name.to_owned(), count)),
        }
    }

    pub fn save(&self) -> Result {
        let mut text = String::new();
        for (name, count) in &self.0 {
            writeln!(text, "{count:>10}  {name}")?;
        }
        Ok(fs::write(PATH, text)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_count_may_be_five_percent_over_its_record() {
        let record = Record::parse("  1000  a trip\n").unwrap();
        assert!(record.allows("a trip", 1050));
        assert!(!record.allows("a trip", 1051));
        assert!(!record.allows("a call", 1));
    }

    #[test]
    fn a_record_only_falls() {
        let mut record = Record::parse("1000 a trip").unwrap();
        record.lower("a trip", 1040);
        assert_eq!(record.get("a trip"), Some(1000));
        record.lower("a trip", 900);
        assert_eq!(record.get("a trip"), Some(900));
    }
}
