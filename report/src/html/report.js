"use strict";
// Sorting. Everything else on the page works without this script.
const collator = new Intl.Collator("en", { numeric: true });
const chosenMeasure = () => document.querySelector(".switch :checked")?.value ?? "r";
const figure = (cell) => parseFloat(cell.dataset.v ?? cell.textContent.replaceAll(",", ""));

function makeSortable(table) {
  const bodies = [...table.tBodies];
  const headings = [...table.tHead.querySelectorAll("th")];
  const binned = table.matches(".binned");
  let sortedBy = null;

  // Missing figures go last in either direction.
  function arrange(valueOf, compare, direction) {
    const entries = bodies.map((body, index) => [valueOf(body.rows[0], index), body]);
    entries.sort(
      ([a], [b]) => Number.isNaN(a) - Number.isNaN(b) || direction * compare(a, b) || 0,
    );
    const sorted = new DocumentFragment();
    for (const [, body] of entries) sorted.append(body);
    table.append(sorted);
  }
  const subtract = (a, b) => a - b;

  function mark(heading, order) {
    sortedBy?.removeAttribute("aria-sort");
    sortedBy = heading;
    sortedBy?.setAttribute("aria-sort", order);
  }

  // The report's own order, or its like under another measure.
  function reset() {
    const measure = chosenMeasure();
    const lead = table.tHead.querySelector(`.lead.${measure}`);
    mark(null);
    if (!lead || binned || measure === "r") arrange((_, index) => index, subtract, 1);
    else arrange((row) => Math.abs(figure(row.cells[lead.cellIndex])), subtract, -1);
  }

  function sortBy(heading) {
    const column = heading.cellIndex;
    const orders = column === 0 ? ["ascending", "descending"] : ["descending", "ascending"];
    const order = orders[orders.indexOf(heading.getAttribute("aria-sort")) + 1];
    if (!order) return reset();
    mark(heading, order);
    const direction = order === "ascending" ? 1 : -1;
    if (column > 0) arrange((row) => figure(row.cells[column]), subtract, direction);
    else if (binned) arrange((_, index) => index, subtract, direction);
    else arrange((row) => row.querySelector("code").textContent, collator.compare, direction);
  }

  for (const heading of headings) {
    const button = document.createElement("button");
    button.append(...heading.childNodes);
    button.addEventListener("click", () => sortBy(heading));
    heading.append(button);
  }
  document.querySelector(".switch").addEventListener("change", () => {
    if (!sortedBy || sortedBy.matches(".r, .o, .p")) reset();
  });
}

for (const table of document.querySelectorAll("table")) {
  if (table.tBodies.length > 1) makeSortable(table);
}
