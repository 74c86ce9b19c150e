// A page's blocks as a document. What was read only ever becomes text nodes.

export function element(tag, text = "") {
  return Object.assign(document.createElement(tag), { textContent: text });
}

function tableOf({ rows, header_rows: headerRows, cells }) {
  const table = element("table");
  const made = Array.from({ length: rows }, () => table.insertRow());
  for (const cell of cells) {
    const shown = made[cell.row].appendChild(element(cell.row < headerRows ? "th" : "td", cell.text));
    Object.assign(shown, { rowSpan: cell.row_span, colSpan: cell.column_span, dir: "auto" });
    shown.dataset.lines = cell.lines.join(" ");
  }
  return table;
}

// The part of the page's picture that holds it.
function figureOf({ type, box }, page, url) {
  const [xs, ys] = [0, 1].map(axis => box.map(corner => corner[axis]));
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  const [width, height] = [Math.max(...xs) - left, Math.max(...ys) - top];
  const figure = element("figure");
  const picture = figure.appendChild(Object.assign(element("img"), { src: url, alt: type }));
  Object.assign(figure.style, {
    aspectRatio: `${width} / ${height}`,
    width: `min(100%, ${140 * width / page.width}%)`,
  });
  Object.assign(picture.style, {
    width: `${100 * page.width / width}%`,
    translate: `${-100 * left / page.width}% ${-100 * top / page.height}%`,
  });
  return figure;
}

function elementOf(block, page, url) {
  if (block.type === "table") return tableOf(block);
  if (block.type === "figure" || block.type === "formula") return figureOf(block, page, url);
  const tags = { heading: `h${Math.min(block.level + 2, 6)}`, item: "li", code: "pre" };
  const shown = Object.assign(element(tags[block.type] ?? "p", block.text), { dir: "auto" });
  if (/[\p{L}\p{N}]/u.test(block.marker ?? "")) shown.dataset.marker = block.marker;
  return shown;
}

export function showDocument(article, page, url) {
  const lists = [];  // those that are open, from the outermost
  article.replaceChildren();
  for (const block of page.blocks.filter(({ type }) => type !== "furniture")) {
    const shown = elementOf(block, page, url);
    shown.classList.add(block.type);
    shown.dataset.lines = block.lines.join(" ");
    lists.splice(block.type === "item" ? block.level : 0);
    if (block.type === "item" && lists.length < block.level) {
      lists.push((lists.at(-1)?.lastChild ?? article).appendChild(element("ul")));
    }
    (lists.at(-1) ?? article).append(shown);
  }
  article.scrollTo(0, 0);
}
