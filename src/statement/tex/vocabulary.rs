//! What LaTeX's fixed commands stand for.

use unicode_normalization::UnicodeNormalization;

use crate::statement::latex;
use crate::statement::tree::{Kind, Size};
use crate::statement::words::Words;
use crate::text::among;

/// By their number of arguments, the commands that only adjust the layout.
const IGNORED: [&str; 4] = [
    "noindent indent centering raggedright raggedleft tiny scriptsize footnotesize small \
     normalsize large Large LARGE huge Huge normalfont rm sf sc rmfamily sffamily scshape upshape \
     mdseries nopagebreak samepage vfill relax protect sloppy fussy maketitle arraybackslash \
     makeatletter makeatother selectfont strut leavevmode unskip ignorespaces nobreak allowbreak \
     frenchspacing FloatBarrier bye null usebox mbox hbox vbox text textrm textsf textsc textup \
     textmd textnormal fbox frame nolinkurl global long endhead endfirsthead endfoot Example \
     Examples SAMPLES ExampleFile num numprint shortstack makecell displaystyle hfil",
    "vspace enlargethispage pagestyle thispagestyle usepackage documentclass usetikzlibrary \
     tikzset lstset newsavebox newlength selectlanguage author date hyphenation captionsetup \
     linespread rowcolor cellcolor arrayrulecolor scalebox raisebox needspace phantom vphantom \
     hphantom hypersetup geometry index setminted foreignlanguage noalign",
    "setlength addtolength setcounter lstdefinestyle newcolumntype fontsize resizebox \
     colorlet",
    "definecolor",
];

const SYMBOLS: &str = "textbackslash=\\ textasciitilde=~ textasciicircum=^ textless=< textgreater=> \
    textbar=| textunderscore=_ textbraceleft={ textbraceright=} textdollar=$ textquotesingle=' \
    textquotedbl=\" textquoteleft=‘ textquoteright=’ textquotedblleft=“ textquotedblright=” lq=‘ \
    rq=’ glqq=„ grqq=“ glq=‚ grq=‘ flqq=« frqq=» guillemotleft=« guillemotright=» guillemetleft=« \
    guillemetright=» textendash=– textemdash=— textellipsis=… textbullet=• textperiodcentered=· \
    textdegree=° degree=° textcopyright=© copyright=© textregistered=® texttrademark=™ \
    textnumero=№ No=№ texteuro=€ euro=€ pounds=£ textsterling=£ S=§ P=¶ dag=† ddag=‡ \
    textdagger=† textvisiblespace=␣ texttimes=× textminus=− textmu=µ slash=/ LaTeX=LaTeX TeX=TeX \
    aa=å AA=Å o=ø O=Ø ae=æ AE=Æ oe=œ OE=Œ ss=ß l=ł L=Ł i=ı j=ȷ th=þ TH=Þ dh=ð DH=Ð \
    quad=\u{2003} qquad=\u{2003}\u{2003} enspace=\u{2002} thinspace=\u{202f} nobreakspace=\u{a0}";

/// Those of siunitx.
const UNITS: &str = "metre=m meter=m second=s gram=g kilogram=kg hour=h minute=min litre=l liter=l \
    kilo=k centi=c milli=m micro=µ nano=n mega=M giga=G per=/ squared=² cubed=³ percent=% \
    degree=° celsius=°C byte=B watt=W volt=V hertz=Hz joule=J newton=N";

const ACCENTS: &str = "`=\u{300} '=\u{301} ^=\u{302} ~=\u{303} \"=\u{308} ==\u{304} .=\u{307} \
    u=\u{306} r=\u{30a} H=\u{30b} v=\u{30c} d=\u{323} c=\u{327} k=\u{328}";

fn look_up(table: &'static str, name: &str) -> Option<&'static str> {
    table.split(' ').find_map(|it| it.strip_prefix(name)?.strip_prefix('='))
}

pub fn ignored_arguments(name: &str) -> Option<usize> {
    IGNORED.iter().position(|names| among(names, name))
}

/// Whether a number or a length follows it with no braces.
pub fn is_register(name: &str) -> bool {
    const REGISTERS: &str = "looseness parindent parskip tabcolsep itemsep baselineskip vskip \
        hskip kern binoppenalty relpenalty hyphenpenalty tolerance emergencystretch fboxsep";
    among(REGISTERS, name)
}

pub fn symbol(name: &str) -> Option<String> {
    look_up(SYMBOLS, name).map(str::to_owned).or_else(|| latex::symbol(name))
}

/// `\kilo\metre\per\hour` as `km/h`. A short name such as `\cm` is its own symbol.
pub fn unit(text: &str) -> String {
    let symbol = |name| look_up(UNITS, name).unwrap_or(name);
    text.split('\\').map(str::trim).map(symbol).collect()
}

pub fn is_accent(name: &str) -> bool {
    look_up(ACCENTS, name).is_some()
}

pub fn accented(letter: &str, accent: &str) -> String {
    match letter.trim().trim_start_matches('\\') {
        "" => accent.to_owned(),
        letter => format!("{letter}{}", look_up(ACCENTS, accent).unwrap_or("")).nfc().collect(),
    }
}

/// That of a command's argument.
pub fn style_of_argument(name: &str) -> Option<Kind> {
    Some(match name {
        "section" => Kind::Heading(2),
        "subsection" | "subsubsection" | "paragraph" => Kind::Heading(3),
        "emph" | "textit" | "textsl" => Kind::Emphasis,
        "textbf" => Kind::Strong,
        "underline" | "uline" | "ul" => Kind::Underline,
        "sout" | "st" => Kind::Struck,
        "texttt" | "t" | "path" => Kind::Code,
        "textsuperscript" => Kind::Raised,
        "textsubscript" => Kind::Lowered,
        "footnote" => Kind::Footnote,
        "centerline" => Kind::Centred,
        _ => return None,
    })
}

/// That of what follows a command such as `\bf` in its group.
pub fn style_of_rest(name: &str) -> Option<Kind> {
    Some(match name {
        "it" | "em" | "sl" | "itshape" | "slshape" => Kind::Emphasis,
        "bf" | "bfseries" => Kind::Strong,
        "tt" | "ttfamily" => Kind::Code,
        _ => return None,
    })
}

/// For Polygon's commands and BAPCtools' environments.
pub fn heading<'a>(name: &str, words: &'a Words) -> Option<&'a str> {
    Some(match name {
        "InputFile" | "Input" => &words.input,
        "OutputFile" | "Output" => &words.output,
        "Interaction" => &words.interaction,
        "Scoring" => &words.scoring,
        "Constraints" => &words.constraints,
        "Note" | "Notes" | "Explanation" | "Explanations" => &words.notes,
        _ => return None,
    })
}

/// A length such as `0.5\textwidth` or `3cm`.
pub fn width(text: &str) -> Option<Size> {
    let text = text.trim().trim_matches(['{', '}']);
    let (number, unit) = text.split_at(text.find(|it: char| !"0123456789.".contains(it))?);
    let number = if number.is_empty() { 1.0 } else { number.parse::<f64>().ok()? };
    let points = match unit.trim() {
        "\\textwidth" | "\\linewidth" | "\\columnwidth" | "\\hsize" => {
            return Some(Size::Share(number.clamp(0.01, 1.0)));
        }
        "\\textheight" => 700.0,
        "cm" => 28.35,
        "mm" => 2.835,
        "in" => 72.0,
        "pt" | "bp" => 1.0,
        "px" => 0.75,
        "em" | "\\baselineskip" => 11.0,
        "ex" => 5.0,
        _ => return None,
    };
    Some(Size::Wide((number * points).clamp(1.0, 700.0)))
}

/// The value of `key` among options such as `width=3cm, clip`.
pub fn option<'a>(options: &'a str, key: &str) -> Option<&'a str> {
    let mut pairs = options.split(',').filter_map(|it| it.split_once('='));
    pairs.find(|it| it.0.trim() == key).map(|it| it.1.trim())
}
