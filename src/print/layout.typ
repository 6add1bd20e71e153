// What the generated source calls. A statement's text reaches these only as strings.
#let cjk(language) = {
  let region = if language == "ja" { "JP" } else if language == "ko" { "KR" } else { "SC" }
  ("Noto Serif CJK " + region, "Noto Sans CJK " + region)
}
#let serif(language) = ("Libertinus Serif", "New Computer Modern Math") + cjk(language)
#let mono = "DejaVu Sans Mono"
#let rule = 0.5pt + luma(110)

#set page(paper: "a4", margin: (x: 22mm, top: 22mm, bottom: 24mm))
#set text(size: 11pt, font: serif("en"))
#set par(justify: true, leading: 0.6em, spacing: 0.95em)
#set list(indent: 0.8em)
#set enum(indent: 0.8em)
#show heading: set block(above: 1.3em, below: 0.7em)
#show heading: set par(justify: false)
#show heading.where(level: 1): set text(size: 19pt)
#show heading.where(level: 2): set text(size: 13pt)
#show link: set text(fill: rgb("1a4f9c"))
#show table: set par(justify: false)

#let s(character) = [#symbol(character)]
#let code(body) = text(font: mono, size: 0.82em, hyphenate: false, ligatures: false, body)
#let lost(body) = highlight(fill: rgb("ffd9d9"), code(body))
#let wrapped = text(fill: luma(130), code("↩"))
#let lines(body) = {
  set par(justify: false, leading: 0.5em)
  set text(top-edge: 0.72em, bottom-edge: -0.05em)
  body
}
#let listing(body) = block(width: 100%, fill: luma(245), inset: 7pt, lines(body))
#let quotation(body) = block(inset: (left: 1em, y: 0.3em), stroke: (left: 1.5pt + luma(190)), body)
#let centred(body) = align(center, body)
#let caption(body) = {
  set par(justify: false)
  align(center, text(size: 0.88em, body))
}

// One that is too wide is set as text, which can break, or else is made smaller.
#let displayed(formula) = layout(room => {
  let whole = math.equation(block: true, formula)
  let ratio = room.width / calc.max(measure(whole).width, 1pt)
  let broken = par(justify: false, math.equation(formula))
  let can-break() = measure(broken, width: room.width).height > 1.5 * measure(broken).height
  block(width: 100%, if ratio >= 1 { whole } else if ratio < 0.75 and can-break() { align(center, broken) } else {
    set text(size: ratio * 0.98em)
    whole
  })
})

// No image is wider than the text, or higher than a page.
#let picture(source, share: none, width: none, height: none, scale: 1) = context {
  let own = measure(source)
  let ratio = own.width / calc.max(own.height, 0.01pt)
  let wanted = if width != none { width } else if height != none { height * ratio } else { own.width * scale }
  let most = calc.min(166mm, 200mm * ratio)
  let fitted(width) = {
    set image(width: width)
    source
  }
  if share != none and 166mm * share <= most {
    box(width: share, fitted(100%))
  } else {
    let width = if share != none { most } else { calc.min(wanted, most) }
    box(layout(room => fitted(calc.min(width, room.width))))
  }
}

// As many paragraphs as the figure is high stand beside it.
#let beside(share, figure, ..paragraphs) = layout(room => {
  let all = paragraphs.pos()
  let width = room.width * share
  let height = measure(figure, width: width).height
  let count = 0
  while count < all.len() and measure(all.slice(0, count).join(), width: room.width - width - 5mm).height < height - 4mm {
    count += 1
  }
  grid(columns: (1fr, width), column-gutter: 5mm, all.slice(0, count).join(), block(breakable: false, figure))
  all.slice(count).join()
})

#let framed(body) = block(width: 100%, stroke: rule, inset: 6pt, lines(body))
#let sample(is-long, heads, ..texts) = block(above: 1.3em, breakable: is-long, table(
  columns: (1fr,) * heads.len(),
  stroke: (_, y) => if y > 0 { rule },
  inset: (_, y) => if y > 0 { 6pt } else { (bottom: 5pt) },
  table.header(..heads.map(strong)),
  ..texts.pos().map(lines),
))
#let turn(side, body) = block(above: 3pt, below: 3pt, width: 100%, align(side, block(width: 62%, align(left, framed(body)))))
#let interaction(read, title, write, body) = {
  let heads = grid(columns: (1fr, auto, 1fr), align: (left, center, right), ..(read, title, write).map(strong))
  block(above: 1.3em, below: 5pt, sticky: true, heads)
  body
}

#let cover(title, ..rows) = page({
  v(45mm)
  align(center, par(justify: false, text(size: 26pt, weight: "bold", title)))
  v(15mm)
  let page-of(index) = context query(heading.where(level: 1)).at(index).location().page()
  let cells = rows.pos().enumerate().map(((index, row)) => (strong(row.at(0)), ..row.slice(1), [#page-of(index)]))
  align(center, table(columns: 4, stroke: none, inset: (x: 9pt, y: 5pt), align: (right, left, left, right), ..cells.flatten()))
})

#let problem(language, title, limits, body) = {
  set text(lang: language, font: serif(language))
  show math.equation: set text(font: ("New Computer Modern Math",) + serif(language))
  set page(footer: context text(size: 9pt, fill: luma(90), [#title #h(1fr) #counter(page).display()]))
  counter(footnote).update(0)
  heading(level: 1, title)
  block(below: 0.6em, limits.join(h(2em)))
  block(above: 0pt, below: 1.2em, line(length: 100%, stroke: rule))
  body
}
