// Sorts and filters the report's table, and builds a submission's details when they are asked for.
// Strings only ever become text nodes; the page's policy refuses anything else.

/**
 * The types of `detail.rs`.
 * @typedef {{name: string, input: string, answer: string}} OpenTest
 * @typedef {[side: string, line: number, text: string]} DiffLine
 * @typedef {{name: string, verdict: string, time: string, memory: string, message?: string,
 *   diff?: DiffLine[], texts?: [string, string][]}} Test
 * @typedef {{problem: number | null, twins: number | null, name: string,
 *   contestant: string | null, verdict: string, meaning: string, late: boolean,
 *   facts: [string, string][], message: string, warnings: string, reproduce: string,
 *   subtasks: {name: string, verdict: string, score: string}[], tests: Test[],
 *   sources: {name: string, text: string}[]}} Submission
 * @typedef {{problems: {title: string, open: OpenTest[]}[], submissions: Submission[],
 *   twins: string[][]}} Data
 */

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 */
function find(selector, type) {
  const found = document.querySelector(selector);
  if (!(found instanceof type)) throw new Error(`the page has no ${selector}`);
  return found;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string | false | undefined)[]} children
 */
function make(tag, className, children = []) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  for (const child of children) if (child) element.append(child);
  return element;
}

/** @param {string} verdict */
const badge = (verdict) => make("span", `verdict ${verdict}`, [verdict]);

/** @param {[string, string]} captioned */
const figure = ([caption, text]) =>
  make("figure", "", [make("figcaption", "", [caption]), make("pre", "", [text])]);

/**
 * @param {string} heading
 * @param {Node} body
 */
const section = (heading, body) => make("section", "", [make("h3", "", [heading]), body]);

/** @param {DiffLine} line */
const diffRow = ([side, number, text]) =>
  make("tr", side, [
    make("th", "", [side !== "both" && side]),
    make("th", "", [String(number)]),
    make("td", "", [text]),
  ]);

/**
 * @param {Test} test
 * @param {OpenTest | undefined} open
 */
function testRow(test, open) {
  const head = [
    badge(test.verdict),
    make("span", "", [test.name]),
    make("small", "", [test.time]),
    make("small", "", [test.memory]),
  ];
  const evidence = [
    test.message && make("p", "", [test.message]),
    test.diff && make("table", "diff", test.diff.map(diffRow)),
    open?.input && figure(["Input", open.input]),
    open?.answer && figure(["Answer", open.answer]),
    ...(test.texts ?? []).map(figure),
  ];
  if (!evidence.some(Boolean)) return make("div", "row", head);
  return make("details", "", [make("summary", "row", head), make("div", "evidence", evidence)]);
}

/**
 * @param {Test[]} tests
 * @param {OpenTest[]} open
 */
function testRows(tests, open) {
  const files = new Map(open.map((test) => [test.name, test]));
  const rows = tests.map((test) => testRow(test, files.get(test.name)));
  const deciding = rows[tests.findIndex((test) => !["AC", "SKIP"].includes(test.verdict))];
  if (deciding instanceof HTMLDetailsElement) deciding.open = true;
  return make("div", "rows", rows);
}

/** @param {{name: string, text: string}} source */
function sourceSection({ name, text }) {
  const lines = text.split("\n").map((line) => make("span", "", [`${line}\n`]));
  return section(name, make("pre", "source", lines));
}

/**
 * @param {Submission} work
 * @param {Data} data
 */
function describe(work, data) {
  const problem = data.problems[work.problem ?? -1];
  const twins = data.twins[work.twins ?? -1]?.filter((name) => name !== work.contestant);
  const facts = work.facts.map(([name, fact]) =>
    make("div", "", [make("dt", "", [name]), make("dd", "", [fact])]),
  );
  const subtasks = work.subtasks.map(({ name, verdict, score }) =>
    make("div", "row", [badge(verdict), make("span", "", [name]), make("b", "", [score])]),
  );
  const isOwnCommand = !work.tests.some(({ texts }) => texts?.flat().includes(work.reproduce));
  const heading = work.verdict === "CE" ? "Compiler message" : "Message";
  return make("div", "work", [
    make("p", "", [
      badge(work.verdict),
      ` ${work.meaning} `,
      work.late && make("span", "tag warning", ["late"]),
    ]),
    make("dl", "facts", facts),
    twins && make("p", "twins", [make("b", "", ["Identical to "]), twins.join("; ")]),
    work.message && section(heading, make("pre", "", [work.message])),
    work.warnings && section("Compiler warnings", make("pre", "", [work.warnings])),
    subtasks.length > 0 && section("Subtasks", make("div", "rows", subtasks)),
    work.tests.length > 0 && section("Tests", testRows(work.tests, problem?.open ?? [])),
    ...work.sources.map(sourceSection),
    isOwnCommand && work.reproduce && section("Run it again", make("pre", "", [work.reproduce])),
  ]);
}

/** @param {HTMLTableElement} table */
function enableDetails(table) {
  const dialog = find("#detail", HTMLDialogElement);
  /** @type {Data | undefined} */
  let parsed;
  table.addEventListener("click", ({ target }) => {
    const button = target instanceof Element && target.closest("[data-submission]");
    if (!button) return;
    /** @type {Data} */
    const data = parsed ?? JSON.parse(find("#data", HTMLScriptElement).text);
    parsed = data;
    const work = data.submissions[Number(button.getAttribute("data-submission"))];
    const title = make("h2", "", [work.contestant ?? work.name]);
    title.id = "detail-title";
    const about = [data.problems[work.problem ?? -1]?.title, work.contestant && work.name];
    const subtitle = make("small", "", [about.filter(Boolean).join(" · ")]);
    const close = make("button", "", ["Close"]);
    close.addEventListener("click", () => dialog.close());
    const header = make("header", "", [make("div", "", [title, subtitle]), close]);
    dialog.replaceChildren(make("div", "", [header, describe(work, data)]));
    dialog.showModal();
    dialog.scrollTop = 0;
  });
  // Its content fills the dialog, so only the backdrop is the dialog itself.
  dialog.addEventListener("mousedown", ({ target }) => target === dialog && dialog.close());
}

/** @param {HTMLTableElement} table */
function enableSorting(table) {
  const [body, headings] = [table.tBodies[0], [...table.rows[0].cells]];
  const rows = [...body.rows];
  const collator = new Intl.Collator(undefined, { numeric: true });
  headings.forEach((heading, column) => {
    heading.addEventListener("click", () => {
      const numeric = heading.hasAttribute("data-numeric");
      const was = heading.getAttribute("aria-sort");
      const descending = was ? was === "ascending" : numeric;
      for (const other of headings) other.removeAttribute("aria-sort");
      heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
      const keyed = rows.map((row) => {
        const cell = row.cells[column];
        return { row, key: cell.dataset.key ?? cell.textContent ?? "" };
      });
      keyed.sort(({ key: one }, { key: other }) => {
        // An empty mark is no zero: it comes last either way.
        if (!one || !other) return Number(!one) - Number(!other);
        const order = numeric ? Number(one) - Number(other) : collator.compare(one, other);
        return descending ? -order : order;
      });
      for (const { row } of keyed) body.append(row);
    });
  });
}

/** @param {string} text */
const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/** @param {HTMLTableElement} table */
function enableFiltering(table) {
  const search = find("#search", HTMLInputElement);
  const filter = find("#filter", HTMLSelectElement);
  const rows = [...table.tBodies[0].rows].map((row) => ({
    row,
    // Marks are left out, or `student 10` would find everyone who has 100.
    text: folded([...row.querySelectorAll("th, .notes")].map((it) => it.textContent).join(" ")),
    tags: row.dataset.tags?.split(",") ?? [],
  }));
  const apply = () => {
    const words = folded(search.value).split(/\s+/);
    for (const { row, text, tags } of rows) {
      const tagged = !filter.value || tags.includes(filter.value);
      row.hidden = !(tagged && words.every((word) => text.includes(word)));
    }
    const shown = rows.filter(({ row }) => !row.hidden).length;
    find("#shown", HTMLOutputElement).value =
      shown < rows.length ? `${shown} of ${rows.length}` : "";
  };
  search.addEventListener("input", apply);
  filter.addEventListener("change", apply);
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === search || document.querySelector(":modal")) return;
    event.preventDefault();
    search.focus();
  });
}

const listing = document.querySelector("#listing");
if (listing instanceof HTMLTableElement) {
  enableSorting(listing);
  enableFiltering(listing);
  enableDetails(listing);
}
