//! What editors, IDEs and build systems leave among a program's files.
//!
//! A contestant or a problem may be called `build` or `bin`, so such a name counts only together
//! with a sign of the tool.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs;
use std::io::Read;
use std::path::Path;

/// VS Code's Code Runner saves the selected lines under this name.
const SELECTION: &str = "tempcoderunnerfile";
const TOOL_FOLDERS: [&str; 4] = ["cmakefiles", "nbproject", "site-packages", "deriveddata"];
const TOOL_FOLDER_ENDINGS: [&str; 5] =
    [".dsym", ".xcodeproj", ".xcworkspace", ".egg-info", ".tlog"];
/// The names that a tool makes, and the ends of the names that show it beside them.
const OUTPUTS: [(&[&str], &[&str]); 8] = [
    (&["target"], &["pom.xml", "cargo.toml", "build.sbt"]),
    (&["build", "dist"], &["nbproject", "build.gradle", "build.gradle.kts", ".xcodeproj"]),
    (&["gradle", "gradlew", "gradlew.bat"], &[".gradle", ".gradle.kts"]),
    (&["packages"], &[".sln"]),
    (&["mvnw", "mvnw.cmd"], &["pom.xml"]),
    (&["bin", "obj"], &[".classpath", ".cbp", ".csproj"]),
    (&["debug", "release", "x64", "x86", "ipch"], &[".sln", ".vcxproj", ".cproject"]),
    (&["bin", "include", "lib", "lib64", "scripts", "share", "pyvenv.cfg"], &["pyvenv.cfg"]),
];
const COMPILED: [&str; 9] = ["c", "cc", "cpp", "cxx", "java", "kt", "rs", "hs", "pas"];
const BY_PRODUCTS: [&str; 9] = ["o", "obj", "exe", "class", "ctxt", "pdb", "ilk", "hi", "ppu"];

fn split(name: &str) -> (&str, &str) {
    name.rsplit_once('.').unwrap_or((name, ""))
}

/// The names in `folder` that a tool made. Where it can't be listed, there are none.
pub fn leftovers_in(folder: &Path) -> HashSet<OsString> {
    let entries: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().collect();
    let lower = |entry: &fs::DirEntry| entry.file_name().to_string_lossy().to_lowercase();
    let names: HashSet<String> = entries.iter().map(lower).collect();
    let has_ending = |ending: &&str| names.iter().any(|it| it.ends_with(ending));
    let outputs = OUTPUTS.iter().filter(|(_, signs)| signs.iter().any(has_ending));
    let outputs: Vec<&str> = outputs.flat_map(|(made, _)| made.iter().copied()).collect();
    let is_cmakes = names.contains("cmakecache.txt") && !names.contains("cmakelists.txt");
    let is_made = |entry: &&fs::DirEntry| {
        let name = lower(entry);
        let (stem, extension) = split(&name);
        let has_source = || {
            let stem = stem.split('$').next().unwrap_or(stem);
            COMPILED.iter().any(|it| names.contains(&format!("{stem}.{it}")))
        };
        let is_made_file = match extension {
            _ if stem == SELECTION => {
                names.iter().any(|it| *it != name && split(it).1 == extension)
            }
            "gch" | "pch" => names.contains(stem),
            "d" => is_dependency_list(&entry.path()),
            _ => BY_PRODUCTS.contains(&extension) && has_source(),
        };
        // CLion runs a program in its build folder, so that is where people put its data.
        let is_data = ["txt", "csv", "dat"].contains(&extension) && stem != "cmakecache";
        let is_folder = entry.file_type().is_ok_and(|it| it.is_dir());
        outputs.contains(&&*name)
            || (is_cmakes && !is_data && !COMPILED.contains(&extension) && name != "src")
            || if is_folder { is_tools_folder(&entry.path(), &name) } else { is_made_file }
    };
    entries.iter().filter(is_made).map(fs::DirEntry::file_name).collect()
}

/// A C compiler's `.d` file starts with a rule for `make`, and a D source does not.
fn is_dependency_list(file: &Path) -> bool {
    let mut start = Vec::new();
    if file.is_file() {
        let _ = fs::File::open(file).and_then(|it| it.take(512).read_to_end(&mut start));
    }
    let start = String::from_utf8_lossy(&start);
    let target = start.split_whitespace().next().unwrap_or_default().trim_end_matches(':');
    start.contains(':') && [".o", ".obj", ".d"].iter().any(|it| target.ends_with(it))
}

fn is_tools_folder(folder: &Path, name: &str) -> bool {
    let holds = |inner: &str| folder.join(inner).exists();
    TOOL_FOLDERS.contains(&name)
        || TOOL_FOLDER_ENDINGS.iter().any(|it| name.ends_with(it))
        || match name {
            "out" => holds("production"),
            "bin" | "scripts" => holds("activate"),
            _ => ["target", "build"].iter().any(|it| name.starts_with(it)) && holds("CACHEDIR.TAG"),
        }
}

/// Whether it tells an IDE or a build system how to build a program.
pub fn is_project_file(name: &str) -> bool {
    const NAMES: &str = "makefile makefile.win cmakelists.txt pom.xml build.xml manifest.mf \
        cargo.toml cargo.lock go.mod go.sum package.json package-lock.json pyproject.toml \
        requirements.txt gradle.properties";
    const EXTENSIONS: &str =
        "iml sln suo vcxproj csproj filters user cbp depend layout dev bluej gradle kts cmake";
    let name = name.to_lowercase();
    NAMES.split(' ').any(|it| it == name) || EXTENSIONS.split(' ').any(|it| it == split(&name).1)
}

/// Whether this name, of a folder or of a file without its extension, is one that people give to
/// what they have put aside: `old`, `sum_backup`, `sum - Copy (2)`, `Untitled-1`.
pub fn is_draft(name: &str) -> bool {
    const MARKS: [&str; 8] =
        ["old", "backup", "bak", "draft", "scratch", "untitled", "tmp", SELECTION];
    let name = name.to_lowercase();
    let words: Vec<&str> =
        name.split(|it: char| !it.is_alphabetic()).filter(|it| !it.is_empty()).collect();
    match words[..] {
        [_, .., "copy"] | ["copy", "of", ..] => true,
        [.., last] => MARKS.contains(&last),
        [] => false,
    }
}
