//! LaTeX formulas as MathML, from which both the pages and the terminal draw them.

use math_core::{LatexError, LatexToMathML, MathCoreConfig, MathDisplay};

/// The converter recurses, at worst once for each byte.
pub const LONGEST: usize = 2000;
const STACK_PER_BYTE: usize = 128 * 1024;

pub type Convert<'a> = &'a dyn Fn(&str) -> Result<String, Box<LatexError>>;

/// Runs `work` on a stack that has room for this formula, however it nests.
pub fn with_converter<T: Send>(
    formula: &str,
    display: MathDisplay,
    config: MathCoreConfig,
    work: impl FnOnce(Convert) -> Option<T> + Send,
) -> Option<T> {
    let converter = LatexToMathML::new(config).ok().filter(|_| formula.len() <= LONGEST)?;
    let convert = |latex: &str| Ok(converter.convert_with_local_state(latex, display)?.mathml);
    let thread = std::thread::Builder::new().stack_size((formula.len() + 16) * STACK_PER_BYTE);
    std::thread::scope(|scope| thread.spawn_scoped(scope, || work(&convert)).ok()?.join().ok()?)
}
