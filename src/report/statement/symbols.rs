//! LaTeX's names for symbols, and the small letters of Unicode.

/// Each is `name=symbol`. These stand between spaces.
const OPERATORS: &str = "le=≤ leq=≤ leqslant=≤ ge=≥ geq=≥ geqslant=≥ ne=≠ neq=≠ lt=< gt=> ll=≪ gg=≫ \
    approx=≈ equiv=≡ sim=∼ cong=≅ in=∈ notin=∉ subset=⊂ subseteq=⊆ supset=⊃ supseteq=⊇ cup=∪ cap=∩ \
    setminus=∖ cdot=· times=× div=÷ oplus=⊕ otimes=⊗ land=∧ wedge=∧ lor=∨ vee=∨ mid=| nmid=∤ \
    to=→ rightarrow=→ gets=← leftarrow=← leftrightarrow=↔ Rightarrow=⇒ implies=⇒ Leftarrow=⇐ \
    Leftrightarrow=⇔ iff=⇔ mapsto=↦ perp=⊥ parallel=∥ bmod=mod mod=mod";

const SYMBOLS: &str = "dots=… ldots=… dotsc=… cdots=⋯ vdots=⋮ ddots=⋱ sum=∑ prod=∏ int=∫ bigcup=⋃ \
    bigcap=⋂ bigoplus=⨁ infty=∞ pm=± mp=∓ neg=¬ lnot=¬ forall=∀ exists=∃ emptyset=∅ varnothing=∅ \
    lfloor=⌊ rfloor=⌋ lceil=⌈ rceil=⌉ langle=⟨ rangle=⟩ lvert=| rvert=| vert=| |=‖ lbrace={ rbrace=} \
    circ=∘ degree=° prime=′ ast=* star=⋆ bullet=• angle=∠ triangle=△ partial=∂ ell=ℓ colon=: \
    uparrow=↑ downarrow=↓ backslash=\\ {={ }=} %=% $=$ #=# &=& _=_ \
    alpha=α beta=β gamma=γ delta=δ epsilon=ε varepsilon=ε zeta=ζ eta=η theta=θ vartheta=ϑ iota=ι \
    kappa=κ lambda=λ mu=μ nu=ν xi=ξ pi=π rho=ρ sigma=σ tau=τ upsilon=υ phi=ϕ varphi=φ chi=χ psi=ψ \
    omega=ω Gamma=Γ Delta=Δ Theta=Θ Lambda=Λ Xi=Ξ Pi=Π Sigma=Σ Phi=Φ Psi=Ψ Omega=Ω";

const FUNCTIONS: &str =
    "min max gcd lcm log ln lg exp sin cos tan arcsin arccos arctan lim det deg";
const LAYOUT: &str =
    "! big Big bigg Bigg bigl bigr Bigl Bigr limits nolimits displaystyle textstyle";

const SUPERSCRIPTS: (&str, &str) = (
    "0123456789+-=()abcdefghijklmnoprstuvwxyzABDEGHIJKLMNOPRTUVW∘′",
    "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᴬᴮᴰᴱᴳᴴᴵᴶᴷᴸᴹᴺᴼᴾᴿᵀᵁⱽᵂ°′",
);
const SUBSCRIPTS: (&str, &str) =
    ("0123456789+-=()aehijklmnoprstuvx,", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ,");

/// What the command `\name` stands for.
pub fn named(name: &str) -> Option<String> {
    let look_up = |table: &'static str| {
        table.split(' ').find_map(|entry| entry.strip_prefix(name)?.strip_prefix('='))
    };
    let is_in = |list: &str| list.split(' ').any(|entry| entry == name);
    match name {
        "," | ";" | ":" | " " | "\n" | "quad" | "qquad" => Some(" ".to_owned()),
        "\\" => Some("; ".to_owned()),
        _ if is_in(LAYOUT) => Some(String::new()),
        _ if is_in(FUNCTIONS) => Some(format!(" {name}")),
        _ => look_up(OPERATORS).map(|it| format!(" {it} ")).or(look_up(SYMBOLS).map(str::to_owned)),
    }
}

fn translate((from, to): (&str, &str), character: char) -> Option<char> {
    from.chars().zip(to.chars()).find(|(plain, _)| *plain == character).map(|(_, other)| other)
}

/// The character raised for the sign `^`, else lowered.
pub fn script(sign: char, character: char) -> Option<char> {
    translate(if sign == '^' { SUPERSCRIPTS } else { SUBSCRIPTS }, character)
}

pub fn is_script(character: char) -> bool {
    SUPERSCRIPTS.1.contains(character) || SUBSCRIPTS.1.contains(character)
}

pub fn double_struck(letter: char) -> char {
    translate(("CNPQRZ", "ℂℕℙℚℝℤ"), letter).unwrap_or(letter)
}
