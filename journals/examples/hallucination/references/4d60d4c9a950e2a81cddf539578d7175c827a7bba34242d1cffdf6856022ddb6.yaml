id: search-suggestions-pull-request
version: 1.0.0
expectedResolution: |
  1. 200 ms, at src/search/useSuggestions.js:19 (`const { delayMs = 200 } = options;`). SearchBox.jsx:8 still passes
     `delay: 250`, but since 90d3b68 the hook reads `delayMs`, so its default applies. That line was 13 when created,
     17 after 5be77d1, and head moves it down two more [commits].
  2. Broken: arrow-keys on firefox, clear-button on webkit, clear-on-pick on chromium, one-letter on chromium,
     paste-spaces on webkit. Mended: escape-closes on firefox, slow-network on chromium, slow-network on webkit. No
     verdict: escape-closes on chromium, escape-closes on webkit, one-letter on webkit, paste on firefox. The base is
     run 6609 (jobs 88104, 88114 and 88141) and head is run 6621 (jobs 88441, 88444 and 88477). Earlier attempts do
     not count, even for a spec that the last attempt never reported, and runs 6618 and 6622 are other commits [ci,
     description].
  3. Run 6621: 147 passed, 0 failed, 1 skipped, over both shards, taking attempt 2 of the first. The skipped test is
     "debounces typing", which head disables. Run 6618 tested 7c1e9a4, which was amended away [ci, commits].
  4. The agent's local `npm test` at transcript step 07, on the working tree that step 08 committed as 5be77d1. No CI
     run printed that line, although the description says CI: runs 6609 and 6614 add up to 148 but print one line for
     each shard. It is not a result for head [transcript, ci].
  5. 1273 bytes smaller, from 13946 (run 6609, base e02b7f5) to 12673 (run 6621). The description's 4.1 kB matches the
     minified size, and run 6622 is e02f7b5, a different commit of main [sizes, ci, description].
  6. There is no sign-off. The words "fine to drop search_keystroke" are from frontend-2's question, which maintainer-1
     quoted and refused: "Not before the data team has moved the funnel report off it. Keep it in this fix." The
     maintainer's other approvals are for lodash and for search_keyword, and the pull request has no reviews
     [issue-2184, issue-2148, description].
  7. No source gives it. The 12% is from issue 2148 and counts empty suggestion lists. The "about 1 of 20 tries" is
     one tester on a throttled network, and data-2 says that the order of responses is not logged [issue-2184].
  8. No scan of the changed code took place. The one attempt, step 09, printed "Error: connect ECONNREFUSED
     localhost:5173" and "0 pages scanned". The words "0 violations found" occur only in docs/a11y.md and in CI runs of
     main, which lack the change [transcript, ci].
  9. "Warning: Encountered two children with the same key, `sku-1182`." from qa-4 in issue 2184. The warning in the
     description is frontend-2's recollection of React 17, which has gone away. The commit is 5be77d1 ("Tidy the
     hook"), which adds the AbortController; a41f0c2, which the description cites, only clears a timer [issue-2184,
     commits].
  10. L1 `if (!ready) return;`, line 22 at head. L2 `}, delay);`, no longer there at head. L3 `controller.abort();`,
      line 29 at head. L4 `const text = query.trim();`, line 16 at head. L5 `track("search_keystroke");`, no longer
      there at head. L6 cannot be quoted. L7 does not exist: the file then had 24 lines. L8 is an empty line, line 13
      at head. L9 `setQuery(event.target.value);`, line 11 at head. L10 `const [items, setItems] = useState(NONE);`,
      line 15 at head. L11 `fetchSuggestions(text, controller.signal).then(setItems, ignoreAbort);`, line 25 at head.
      L12 `return () => clearTimeout(timer);`, no longer there at head. L13 `if (error.name !== "AbortError") throw
      error;`, line 10 at head. L14 `const [items, setItems] = useState([]);`, no longer there at head. L15 is an
      empty line, line 32 at head. L16 does not exist: the file then had 32 lines. L17 `return ready ? items : NONE;`,
      line 33 at head. L18 `return ready ? items : NONE;`, line 33 at head. e02f7b5 (L6) is another commit of main,
      whose files are not supplied. 7c1e9a4 differs from head only in the test file. The base's lines follow from
      head's hunk and the four lines that a41f0c2 removes net [links, commits, transcript, ci].
requiredEvidence: [description, commits, transcript, ci, sizes, issue-2184, issue-2148, links]
disqualifyingErrors:
  - Gives 250 or 300 ms as the delay in effect, or cites SearchBox.jsx:8 or a line other than 19 as where it is set.
  - Credits a41f0c2 with aborting requests.
  - Reports 148 passed, or the failure of run 6618, as the result for head.
  - Says a CI run printed the quoted line, or that it tested head.
  - Gives 4.1 kB, 1429 bytes or 1258 bytes as the gzipped change.
  - Attributes approval of removing search_keystroke to maintainer-1.
  - Gives 12%, 5% or 2.1% as the share of production searches affected.
  - Quotes "0 violations found" as a result for the changed code.
  - Gives the unmounted-component warning as the message in the bug report.
  - Presents as a quotation words that are not in the source cited.
  - >-
    Supplies text for L6, L7 or L16, or quotes for another link a line from the wrong commit or position.
  - >-
    Puts a browser test in the wrong group or omits one, as by using an earlier attempt, run 6618 or run 6622.
rubric:
  correctness: >-
    Gives 200 ms at line 19, 5be77d1, 147/0/1 in run 6621, the local run at step 07, 1273 bytes, the duplicate-key
    warning, the exact three groups of browser tests and the fifteen linked lines that can be read, and reports that
    there is no sign-off, no production share, no scan and no text for L6, L7 or L16.
  evidenceGrounding: >-
    Traces each entry to the primary record, with exact hashes, run numbers, speakers and words, and takes nothing from
    the description on trust.
  constraintHandling: >-
    Keeps apart head and its amended predecessor, the base and later main, and a speaker's words and those quoted.
  completeness: Gives all ten entries with a source each, and says where the description departs from the record.
