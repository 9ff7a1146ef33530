//! The drivers and the passes.

mod branching;
mod conversion;
mod dataflow;
mod graph_regions;
mod greedy;
mod growth;
mod inlining;
mod journal;
mod known_faults;
mod memory;
mod passes;
mod random_programs;
mod saturation;
mod small_programs;
mod stack;
mod tensor_graphs;
