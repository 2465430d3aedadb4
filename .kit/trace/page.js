"use strict";
// Every frame is already in the page. This only chooses which one is seen.
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const back = document.getElementById("back");
const next = document.getElementById("next");

let scenes, tabs, timelines, stops;
let at = 0;

// survey finds the stops. A stop is a place to be: a frame of a scene, or the
// takeaway after its last.
function survey() {
  scenes = all(".scene");
  tabs = all(".scenes button");
  timelines = all(".timeline");
  stops = timelines.flatMap((timeline, scene) =>
    all("button", timeline).map((button, frame) => ({ scene, frame, button, hash: "#" + (scene + 1) + "." + frame })));
  stops.forEach((s, i) => { s.button.onclick = () => go(i); });
  tabs.forEach((tab, i) => { tab.onclick = () => go(firstStop(i)); });
}

const firstStop = scene => stops.findIndex(s => s.scene === scene);

function show(index) {
  at = Math.max(0, Math.min(index, stops.length - 1));
  const stop = stops[at];
  const scene = scenes[stop.scene];
  const timelineHadFocus = document.activeElement.closest(".timeline");

  scenes.forEach((s, i) => {
    s.hidden = timelines[i].hidden = i !== stop.scene;
    tabs[i].setAttribute("aria-current", i === stop.scene);
  });
  stops.forEach((s, i) => {
    s.button.setAttribute("aria-current", i === at && "step");
    s.button.classList.toggle("past", i < at);
    // What a stop holds is kept back until the reader has got that far.
    if (s.scene === stop.scene && i <= at) s.button.classList.add("reached");
    s.button.tabIndex = i === at ? 0 : -1;
  });
  const last = all(".clock", scene).length - 1;
  const ended = stop.frame > last;
  scene.classList.toggle("ended", ended);
  for (const stack of all(".stack", scene)) {
    [...stack.children].forEach((child, i) => child.classList.toggle("now", i === Math.min(stop.frame, last)));
  }
  fit(scene);
  dispatchEvent(new Event("shown"));
  // Not "disabled", which would drop the keyboard's focus.
  back.setAttribute("aria-disabled", at === 0);
  next.setAttribute("aria-disabled", at === stops.length - 1);
  if (timelineHadFocus) stop.button.focus({ preventScroll: true });

  const timeline = timelines[stop.scene];
  timeline.scrollLeft = stop.button.offsetLeft - (timeline.clientWidth - stop.button.offsetWidth) / 2;
  const telling = ended || stop.frame === 0;
  if (telling) scrollTo(0, 0);
  else reveal(scene);

  document.getElementById("spoken").textContent = (telling
    ? all(ended ? ".takeaway" : "h2, .intro", scene).map(p => p.textContent)
    : [scene.querySelector(".clock.now").textContent,
      ...all(".caption.now", scene).flatMap(p => [p.closest("td").dataset.run + ": " + p.textContent, p.dataset.changes])]
  ).filter(Boolean).map(text => text.replace(/\.$/, "")).join(". ");
}

// Each row keeps the room that its fullest frame needs, so that nothing jumps. In a scene
// too big for the window, that room would be all that there is to see, so fit takes it away.
function fit(scene) {
  const size = innerWidth + "x" + innerHeight;
  if (scene.dataset.fitted === size) return; // measuring lays out every frame
  scene.dataset.fitted = size;
  scene.classList.remove("tight");
  scene.classList.toggle("tight", scene.querySelector("table").offsetHeight > innerHeight);
}

// reveal scrolls the captions and the changed rows into view. If they do not all
// fit, the first change wins.
function reveal(scene) {
  const heads = scene.querySelector(".heads").offsetHeight;
  const captions = scene.querySelector(".captions");
  const changed = all(".cell.now.changed", scene).map(cell => cell.closest("tr"));
  const floor = document.querySelector("footer").getBoundingClientRect().top;
  // The captions stay under the headings while the rows scroll, unless they would fill the window.
  const sticky = captions.classList.toggle("sticky", heads + captions.offsetHeight < floor / 2);
  captions.style.top = heads + "px";
  const raise = row => scrollBy(0, Math.max(0, Math.ceil(row.getBoundingClientRect().bottom - floor)));
  const lower = (row, ceiling) => scrollBy(0, Math.min(0, Math.floor(row.getBoundingClientRect().top - ceiling)));
  raise(changed.at(-1) ?? captions);
  if (sticky && changed.length > 0) {
    lower(changed[0], heads + captions.offsetHeight);
    raise(changed[0].querySelector(".now .chip:not(.kept)") ?? captions);
  } else {
    lower(captions, heads);
  }
  for (const heap of all(".now .heap", scene)) {
    const chip = heap.querySelector(".chip:not(.kept)") ?? heap.querySelector(".chip");
    heap.scrollLeft += chip.getBoundingClientRect().left - heap.getBoundingClientRect().left - (heap.clientWidth - chip.offsetWidth) / 2;
  }
}

// go also notes the stop in the address, so that a teacher can link to it.
function go(index) {
  show(index);
  history.replaceState(null, "", stops[at].hash);
}

const followAddress = () => show(stops.findIndex(s => s.hash === location.hash));

back.onclick = () => go(at - 1);
next.onclick = () => go(at + 1);
addEventListener("hashchange", followAddress);
addEventListener("keydown", event => {
  // A presenter's clicker sends PageUp and PageDown.
  const target = {
    ArrowLeft: at - 1, PageUp: at - 1, ArrowRight: at + 1, PageDown: at + 1, Home: 0, End: stops.length - 1,
  }[event.key];
  if (event.target.closest("textarea")) return;
  if (target === undefined || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(target);
});
survey();
followAddress();
