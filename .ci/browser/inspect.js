// Returns a list of what is wrong with the page as it stands.
function inspect() {
  const faults = [];
  const root = document.documentElement;
  const seen = selector => [...document.querySelectorAll(selector)].filter(e => e.checkVisibility({ visibilityProperty: true }));

  if (root.scrollWidth > root.clientWidth) faults.push(`the page is ${root.scrollWidth}px wide`);
  for (const e of seen("#back, #next")) {
    const box = e.getBoundingClientRect();
    if (box.bottom > innerHeight || box.right > innerWidth || box.height < 40) faults.push(`${e.id} is hard to reach`);
  }
  for (const e of seen(".cell, .caption")) {
    if (e.scrollWidth > e.clientWidth) faults.push(`"${e.textContent}" spills out of its cell`);
  }
  const change = seen(".cell .chip:not(.kept)")[0]?.getBoundingClientRect();
  const heads = seen(".heads")[0].getBoundingClientRect();
  const captions = seen(".captions")[0].getBoundingClientRect();
  const floor = seen("footer")[0].getBoundingClientRect().top;
  if (!seen(".takeaway").length && !location.hash.endsWith(".0")) {
    if (heads.top < -1) faults.push("the runs' headings are out of sight");
    if (captions.top < heads.bottom - 1 || captions.top > floor - 30) faults.push("the captions are out of sight");
    // Long captions, or a zoomed window, may leave no room for it.
    const hidden = change && (change.top < captions.bottom - 1 || change.bottom > floor + 1 || change.left < 0 || change.right > innerWidth);
    if (hidden && heads.height + captions.height < floor / 2) faults.push("the first change is out of sight");
  }
  for (const row of seen(".box")) {
    const used = Math.max(...[...row.querySelectorAll(".cell.now")].map(cell => {
      const contents = new Range();
      contents.selectNodeContents(cell);
      return contents.getBoundingClientRect().height;
    }));
    if (row.offsetHeight - used > innerHeight / 2) faults.push(`the row ${row.querySelector("code").textContent} is mostly blank`);
  }
  const runs = seen(".heads th").length;
  if (runs === 0 || seen(".caption").length !== runs) faults.push("not one caption for each run");
  for (const e of seen(".chip:not(.kept)")) {
    if (!e.querySelector("small")) faults.push(`the change to "${e.textContent}" is not put in words`);
  }

  // Text needs a contrast of 4.5 to 1, as WCAG 2 defines it.
  const luminance = colour => {
    const [r, g, b] = colour.match(/[\d.]+/g).map(c => c / 255).map(c => c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b;
  };
  const background = e => {
    const colour = getComputedStyle(e).backgroundColor;
    return colour === "rgba(0, 0, 0, 0)" ? background(e.parentElement) : colour;
  };
  for (const e of seen("h1, h2, summary, label, .editor small, .differs, [role=alert], button, .story p, .heads th, .box th small, .now, .now *")) {
    const [a, b] = [getComputedStyle(e).color, background(e)].map(c => luminance(c) + 0.05);
    if (e.textContent && Math.max(a / b, b / a) < 4.5) faults.push(`"${e.textContent}" has too little contrast`);
  }
  return faults;
}
