// The controls of a report. An element names its action in data-click or data-input.
// A notebook may hold many reports, so the listeners are set once, on the document.
(() => {
  if (window.netogenyControls) return;
  window.netogenyControls = true;
  const MOST_LABELS = 12, CLOSEST_ZOOM = 32;

  function download(href, element, extension) {
    const title = element.closest("section, main").querySelector("h1, h2, h3").textContent;
    const name = title.toLowerCase().match(/[\p{L}\p{N}]+/gu)?.slice(0, 8).join("-") ?? "netogeny";
    Object.assign(document.createElement("a"), { href, download: `${name}.${extension}` }).click();
  }
  const fileOf = (text, type) => window.URL.createObjectURL(new Blob([text], { type }));

  function csvField(cell) {
    if ("value" in cell.dataset) return cell.dataset.value;
    // A spreadsheet would run text that starts like a formula.
    const isNumber = /^[+-][\d,.]+(e[+-]?\d+)?$/.test(cell.textContent);
    const guard = /^\s*[=+\-@]/.test(cell.textContent) && !isNumber ? "'" : "";
    return `"${guard}${cell.textContent.replaceAll('"', '""')}"`;
  }

  // Show a part of the drawing. Nodes and lines keep about their size on the screen.
  function view(figure, centreX, centreY, width) {
    const [, , wholeWidth, wholeHeight] = figure.dataset.view.split(" ").map(Number);
    const scale = Math.min(Math.max(width / wholeWidth, 1 / CLOSEST_ZOOM), 1);
    const [w, h] = [scale * wholeWidth, scale * wholeHeight];
    const x = Math.min(Math.max(centreX - w / 2, 0), wholeWidth - w);
    const y = Math.min(Math.max(centreY - h / 2, 0), wholeHeight - h);
    const svg = figure.querySelector("svg");
    if (Math.abs(svg.viewBox.baseVal.width - w) > 0.01) {
      for (const node of svg.querySelectorAll("circle")) {
        node.dataset.r ??= node.getAttribute("r");
        node.setAttribute("r", node.dataset.r * Math.sqrt(scale));
      }
    }
    svg.setAttribute("viewBox", `${x} ${y} ${w} ${h}`);
    svg.classList.toggle("zoomed", scale < 1);
    svg.children[0].setAttribute("stroke-width", 1.2 * scale);
    svg.children[1].setAttribute("stroke-width", 0.5 * scale);
    svg.children[2].setAttribute("font-size", (13 * w) / svg.clientWidth);
  }

  function moveView(figure, factor, right = 0, down = 0) {
    const box = figure.querySelector("svg").viewBox.baseVal;
    view(figure, box.x + box.width / 2 + right, box.y + box.height / 2 + down, box.width * factor);
  }

  const actions = {
    saveFigure: (button, figure) => download(figure.querySelector("img").src, button, "svg"),

    saveDrawing(button, figure) {
      const text = new XMLSerializer().serializeToString(figure.querySelector("svg"));
      download(fileOf(text, "image/svg+xml"), button, "svg");
    },

    saveTable(button) {
      const rows = [...button.closest(".table").querySelector("table").rows];
      const lines = rows.map((row) => [...row.cells].map(csvField).join(",") + "\r\n");
      download(fileOf("\ufeff" + lines.join(""), "text/csv"), button, "csv");
    },

    sort(button) {
      const heading = button.closest("th"), body = heading.closest("table").tBodies[0];
      const before = heading.getAttribute("aria-sort");
      const falling = before ? before === "ascending" : heading.classList.contains("number");
      for (const other of heading.parentNode.cells) other.removeAttribute("aria-sort");
      heading.setAttribute("aria-sort", falling ? "descending" : "ascending");
      const compare = (a, b) => {
        const [x, y] = [a, b].map((row) => row.cells[heading.cellIndex]);
        const undefinedLast = (x.dataset.value === "") - (y.dataset.value === "");
        const order = x.dataset.value - y.dataset.value;
        const alphabetic = () => x.textContent.localeCompare(y.textContent, [], { numeric: true });
        return undefinedLast || (falling ? -1 : 1) * (Number.isNaN(order) ? alphabetic() : order);
      };
      body.append(...[...body.rows].sort(compare));
    },

    zoom: (button, figure) => moveView(figure, Number(button.value)),

    find(input, figure) {
      const wanted = input.value.trim().toLowerCase(), svg = figure.querySelector("svg");
      const names = JSON.parse(figure.dataset.names), nodes = svg.querySelectorAll("circle");
      const matching = (test) => [...names.keys()].filter((i) => test(names[i].toLowerCase()));
      const exact = matching((name) => name === wanted);
      const found = exact.length || !wanted ? exact : matching((name) => name.includes(wanted));
      const chosen = new Set(found);
      nodes.forEach((node, i) => node.setAttribute("opacity", wanted && !chosen.has(i) ? 0.2 : 1));
      const labels = found.slice(0, MOST_LABELS).map((i) => {
        const label = document.createElementNS(svg.namespaceURI, "text");
        label.setAttribute("x", nodes[i].cx.baseVal.value);
        label.setAttribute("y", nodes[i].cy.baseVal.value);
        label.setAttribute("dy", "-0.8em");
        label.textContent = names[i];
        return label;
      });
      svg.children[2].replaceChildren(...labels);
      const only = found.length === 1 && nodes[found[0]];
      if (only) view(figure, only.cx.baseVal.value, only.cy.baseVal.value, 400);
      else view(figure, 0, 0, Infinity);
      const said = only ? only.textContent : `${found.length} nodes found`;
      figure.querySelector("output").textContent = wanted ? said : "";
    },

    recolour(select, figure) {
      const colours = JSON.parse(figure.dataset.colours)[select.value];
      figure.querySelectorAll("circle").forEach((node, i) => node.setAttribute("fill", colours[i]));
    },

    replay(slider, figure) {
      const [nodes, edges, time] = JSON.parse(figure.dataset.frames)[slider.value];
      const showFirst = (count) => (item, i) => (item.style.display = i < count ? "" : "none");
      figure.querySelectorAll("circle").forEach(showFirst(nodes));
      figure.querySelectorAll("path").forEach(showFirst(edges));
      figure.querySelector("output").textContent = `At ${time}: ${nodes} nodes, ${edges} edges`;
    },
  };

  for (const kind of ["click", "input"]) {
    document.addEventListener(kind, ({ target }) => {
      const control = target.closest?.(`.netogeny [data-${kind}]`);
      if (control) actions[control.dataset[kind]](control, control.closest("figure"));
    });
  }

  document.addEventListener("pointermove", (event) => {
    const svg = event.buttons && event.target.closest?.(".netogeny svg.zoomed");
    if (!svg) return;
    const unit = -1 / svg.getScreenCTM().a;
    moveView(svg.parentNode, 1, unit * event.movementX, unit * event.movementY);
  });

  // Folded parts are printed open.
  let opened = [];
  window.addEventListener("beforeprint", () => {
    opened = document.querySelectorAll(".netogeny details:not([open])");
    opened.forEach((part) => (part.open = true));
  });
  window.addEventListener("afterprint", () => opened.forEach((part) => (part.open = false)));
})();
