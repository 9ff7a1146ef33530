//! Writing rules: patterns, matchers and facts.

mod facts;
mod matchers;
mod mistakes;
mod pattern_forms;
mod patterns;
mod rule_index;
mod several_roots;
mod struct_patterns;
mod variadic;
