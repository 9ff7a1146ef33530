//! Runs an elementwise meaning on vectors or tensors.

use super::Fault;
use crate::Datum;
use crate::entity::Id;
use crate::statement::evaluation::{Client, Evaluator, Placement};

/// Calls the meaning of one lane for each lane.
pub(super) struct LaneByLane(pub Box<dyn Evaluator>);

impl Evaluator for LaneByLane {
    fn evaluate(
        &self,
        registers: &mut [Datum],
        placement: &Placement,
        mut client: Option<&mut Client<'_>>,
    ) -> Result<(), Fault> {
        let Self(meaning) = self;
        let operands = placement.operands();
        let mut shapes = operands.iter().filter_map(|operand| registers[operand.index()].shape());
        let Some(shape) = shapes.next().map(<[u64]>::to_vec) else {
            // All operands are splats, so one lane gives every lane of the results.
            return meaning.evaluate(registers, placement, client);
        };
        if shapes.any(|other| other != shape) {
            return Err(Fault::undefined("the operands differ in shape"));
        }

        let lane_placement = Placement::consecutive(operands.len(), placement.result_count());
        let mut lane = vec![Datum::Poison; lane_placement.results().end];
        let mut columns = vec![Vec::new(); placement.result_count()];
        let lane_count = shape.iter().fold(1u64, |count, &size| count.saturating_mul(size));
        for index in 0..lane_count as usize {
            for (register, operand) in lane.iter_mut().zip(operands) {
                register.clone_from(registers[operand.index()].lane(index));
            }
            meaning.evaluate(&mut lane, &lane_placement, client.as_deref_mut())?;
            for (column, result) in columns.iter_mut().zip(&mut lane[lane_placement.results()]) {
                column.push(std::mem::take(result));
            }
        }
        for (register, lanes) in registers[placement.results()].iter_mut().zip(columns) {
            *register = Datum::from_lanes(shape.clone(), lanes);
        }
        Ok(())
    }
}
