"use strict";
// Sorting, shortcuts, links that keep the view, and saving charts. The rest of the page works
// without this script.
const collator = new Intl.Collator("en", { numeric: true });
const radios = [...document.querySelectorAll(".switch input")];
const measure = () => radios.find((radio) => radio.checked).value;
const figure = (cell) => parseFloat(cell.dataset.v ?? cell.textContent.replaceAll(",", ""));
const subtract = (a, b) => a - b;
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

class SortableTable {
  /** `null` in the report's own order, or `{ column, order }`. The key is column 0. */
  sort = null;

  constructor(table, name) {
    Object.assign(this, { table, name, bodies: [...table.tBodies] });
    for (const heading of table.tHead.querySelectorAll("th")) {
      // Not a <button>, which Chromium leaves blank when it repeats a heading on paper.
      const button = element("span", { role: "button", tabIndex: 0 });
      button.append(...heading.childNodes);
      button.onclick = () => this.toggle(this.headings().indexOf(heading));
      button.onkeydown = (event) => {
        if (event.key !== "Enter" && event.key !== " ") return;
        event.preventDefault();
        button.click();
      };
      heading.append(button);
    }
  }

  /** Those of the chosen measure. Columns are numbered among them, so a sort outlives a switch. */
  headings() {
    const own = `th:not(.r, .o, .p), th.${measure()[0]}`;
    return [...this.table.tHead.querySelectorAll(own)];
  }

  toggle(column) {
    const orders = column === 0 ? ["ascending", "descending"] : ["descending", "ascending"];
    const order = orders[this.sort?.column === column ? orders.indexOf(this.sort.order) + 1 : 0];
    this.sort = order ? { column, order } : null;
    this.arrange();
    saveView();
  }

  arrange() {
    const heading = this.headings()[this.sort?.column];
    this.table.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
    heading?.setAttribute("aria-sort", this.sort.order);
    const rank = new RegExp(`${measure()[0]}(\\d+)`);
    let valueOf = (body, index) => Number(rank.exec(body.dataset.ranks ?? "")?.[1] ?? index);
    let compare = subtract;
    if (heading?.cellIndex > 0) {
      valueOf = (body) => figure(body.rows[0].cells[heading.cellIndex]);
    } else if (heading && !this.table.matches(".ordered")) {
      valueOf = (body) => body.querySelector("code").textContent;
      compare = collator.compare;
    }
    const direction = heading && this.sort.order === "descending" ? -1 : 1;
    const entries = this.bodies.map((body, index) => [valueOf(body, index), body]);
    // Missing figures go last in either direction.
    entries.sort(([a], [b]) => Number.isNaN(a) - Number.isNaN(b) || direction * compare(a, b) || 0);
    // Moving a row takes the focus from it.
    const focused = document.activeElement;
    for (const [, body] of entries) this.table.insertBefore(body, this.table.tFoot);
    if (this.table.contains(focused)) focused.focus({ preventScroll: true });
  }
}

const sections = [...document.querySelectorAll("main section")];
const tables = sections.flatMap((section) =>
  [...section.querySelectorAll("table")]
    .filter((table) => table.tBodies.length > 1)
    .map((table, index) => new SortableTable(table, `${section.id}.${index}`)),
);

// The view is kept in the query, which leaves the fragment to name a table.
function saveView() {
  const url = new URL(location);
  url.searchParams.set("by", measure());
  url.searchParams.delete("sort");
  for (const { name, sort } of tables) {
    if (sort) url.searchParams.append("sort", `${name}.${sort.column}.${sort.order}`);
  }
  try {
    history.replaceState(null, "", url);
  } catch {
    // A page without an address of its own, as in a notebook, has no link to keep.
  }
}

function restoreView() {
  const query = new URLSearchParams(location.search);
  for (const radio of radios) radio.checked ||= radio.value === query.get("by");
  for (const sort of query.getAll("sort")) {
    const [, name, column, order] = /^(.*)\.(\d+)\.((?:a|de)scending)$/.exec(sort) ?? [];
    const table = tables.find((table) => table.name === name);
    if (table) table.sort = { column: Number(column), order };
  }
  if (location.search) tables.forEach((table) => table.arrange());
}

// A measure changes the height of what is above the reader, so the page is scrolled to make up
// for it. By the time of a change event the styles have changed, so the place is noted earlier.
let place = null;
function notePlace() {
  const edge = document.querySelector(".toolbar").getBoundingClientRect().bottom;
  const blocks = document.querySelectorAll(".summary, main > :not(section), main section > :not(figure)");
  const block = [...blocks].find((block) => block.getBoundingClientRect().bottom > edge);
  place = block && { block, top: block.getBoundingClientRect().top };
}

function choose(radio) {
  notePlace();
  radio.checked = true;
  showMeasure();
}

function showMeasure() {
  tables.forEach((table) => table.arrange());
  if (place) scrollBy(0, place.block.getBoundingClientRect().top - place.top);
  saveView();
}

const chooser = document.querySelector(".switch");
// A label's click comes before its radio button's, and a key goes down before it moves the choice.
chooser.addEventListener("click", (event) => event.target.matches("input") || notePlace());
chooser.addEventListener("keydown", notePlace);
chooser.addEventListener("change", showMeasure);

if (radios.length > 1) {
  chooser.classList.add("keys");
  for (const radio of radios) {
    radio.ariaKeyShortcuts = radio.value[0];
    radio.parentElement.title = `Press ${radio.value[0]}`;
  }
  addEventListener("keydown", (event) => {
    const radio = radios.find((radio) => radio.value[0] === event.key);
    if (radio && !event.ctrlKey && !event.metaKey && !event.altKey) choose(radio);
  });
  // Each topic has a switch of its own, which appears when the keyboard reaches it.
  for (const section of sections) {
    const button = element("button", { className: "next-measure", textContent: "Count by the next measure" });
    button.onclick = () => choose(radios[(radios.findIndex((radio) => radio.checked) + 1) % radios.length]);
    section.firstElementChild.after(button);
  }
}

for (const chart of document.querySelectorAll("figure")) {
  const link = element("a", { textContent: "Save as SVG", download: `${chart.closest("section").id}.svg` });
  link.href = "#";
  link.onclick = () => {
    const image = chart.querySelector(".large").cloneNode(true);
    image.style.background = "#fff";
    link.href = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(image))}`;
  };
  chart.append(link);
}

restoreView();
