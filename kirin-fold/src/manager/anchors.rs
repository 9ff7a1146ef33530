//! Refuses a pass that could do nothing where its pipeline nests it.

use kirin_core::__engine::{GroupInternals, Interface, StatementInfo, flag};
use kirin_core::traits::{Callable, SymbolScope};
use kirin_core::{Error, Ir, Result};

use super::transform::NestedPass;

impl NestedPass {
    /// Checks what the names of the anchors tell, before any pass has run.
    pub(super) fn check_anchors(&self, ir: &Ir) -> Result<()> {
        let root = ir.root().name();
        let pass = self.pass.name();
        if let Some(first) = self.anchors.first()
            && first != "any"
            && first != root
        {
            return Err(Error::new(format!("the pipeline is for `{first}`, but the input is a `{root}`")));
        }
        // The innermost anchor so far, unless that is `any`.
        let mut innermost: Option<(&str, &StatementInfo)> = None;
        for anchor in &self.anchors {
            if anchor == "any" {
                innermost = None;
                continue;
            }
            let kind = ir.group().kinds().iter().find(|kind| *kind.name == **anchor && kind.info.has(flag::ISOLATED));
            let Some(kind) = kind else {
                let message =
                    format!("`{pass}` cannot run on `{anchor}`, which is no isolated statement of these dialects");
                return Err(Error::new(message));
            };
            if let Some((outer, info)) = innermost
                && !is_module(info)
                && kind.info.get_trait::<Interface<dyn Callable>>().is_some()
                && kind.info.attribute_index(b"sym_name").is_some()
            {
                let message = format!("`{pass}` would never run: a `{anchor}` stands in a module, not in a `{outer}`");
                return Err(Error::new(message));
            }
            innermost = Some((anchor, kind.info));
        }
        match innermost {
            Some((anchor, info)) => self.check_root(anchor, info),
            None => Ok(()),
        }
    }

    /// Checks that the pass can run on the statement that its innermost anchor selects. For `any` that shows only as
    /// it runs.
    pub(super) fn check_root(&self, name: &str, info: &StatementInfo) -> Result<()> {
        if !self.anchors.is_empty() && self.pass.needs_module() && !is_module(info) {
            let pass = self.pass.name();
            return Err(Error::new(format!("`{pass}` runs on a module, so it cannot be nested under `{name}`")));
        }
        Ok(())
    }
}

fn is_module(info: &StatementInfo) -> bool {
    info.get_trait::<SymbolScope>().is_some()
}
