// The Leaderboard and Matches views: whole pages from the server, whose live parts follow the journals.

import {enhance} from "/assets/site.js";
import {coalesced, listen} from "./feed.js";

const liveParts = (page) => [...page.querySelectorAll("[data-live]")];
const shown = new Map();

function replace(old, part) {
  const sorted = old.querySelector("[aria-sort]");
  const scrolled = [...old.querySelectorAll(".bb-scroll")].map((table) => table.scrollLeft);
  old.replaceWith(part);
  enhance(part);
  part.querySelectorAll(".bb-scroll").forEach((table, place) => table.scrollTo(scrolled[place] ?? 0, 0));
  if (!sorted) return;
  const header = part.querySelector("thead tr").cells[sorted.cellIndex];
  header.click();
  if (header.ariaSort !== sorted.ariaSort) header.click();
}

const refresh = coalesced(async () => {
  const page = new DOMParser().parseFromString(await (await fetch(location.href)).text(), "text/html");
  const ids = (within) => liveParts(within).map((part) => part.id).join();
  if (ids(page) !== ids(document)) return location.reload();
  for (const part of liveParts(page)) {
    const old = document.getElementById(part.id);
    const isInUse = old.matches("form:focus-within");
    if (isInUse || shown.get(part.id) === part.outerHTML) continue;
    shown.set(part.id, part.outerHTML);
    replace(old, part);
  }
});

document.addEventListener("change", ({target}) => {
  if (target.form?.id !== "filters") return;
  const query = new URLSearchParams([...new FormData(target.form)].filter(([, value]) => value)).toString();
  history.pushState(null, "", query ? `?${query}` : location.pathname);
  refresh();
});
addEventListener("popstate", () => document.getElementById("filters") && location.reload());

listen("/api/events?matches=0", liveParts(document).length ? {journals: refresh} : {});
