import fc from "fast-check";
import { expect, test } from "vitest";
import { BEAT_MS, interpret, LONE_MS, PAUSE_MS, START } from "./model";

const STAKES = { j: "view", k: "view", b: "view", x: "view", p: "view", r: "text", t: "change", o: "change" };
for (const key of "aewq") STAKES[key] = "decision";
const OPTIONS = { seed: 13, numRuns: 2000 };

/** A page that does what the model says. A form that opens takes the focus, and Ctrl+Enter sends it. */
function openPage({ wait = null, form = null, field = false } = {}) {
  const page = { wait, form, field, note: "", now: 10_000, ran: [], sent: [], dropped: [] };
  let state = START;
  function send(input) {
    const [after, effect] = interpret(state, input, { field: page.field, form: page.form !== null, wait: page.wait });
    state = after;
    if (effect.do === "drop") page.dropped.push(effect.because);
    if (effect.do === "run") {
      page.ran.push(effect.key);
      if (["text", "decision"].includes(STAKES[effect.key]))
        Object.assign(page, { form: effect.key, field: true, note: effect.text ?? "" });
    }
    return effect.do === "pass";
  }
  return Object.assign(page, {
    send,
    pause(milliseconds) {
      page.now += milliseconds;
      if (milliseconds >= LONE_MS) send({ type: "silence" });
    },
    type(text, gap = 100) {
      for (const character of text) {
        const key = character.toLowerCase();
        const stake = STAKES[key];
        const command = stake && { stake, disabled: page.wait === "loading" && stake !== "view" };
        const passes = send({ type: "character", key, text: character, at: page.now, repeat: false, command });
        if (passes && page.field) page.note += character;
        page.pause(gap);
      }
    },
    arrive() {
      Object.assign(page, { wait: null, form: null, field: false });
      send({ type: "scene", mayOpenHeld: true });
    },
    commit() {
      if (send({ type: "commit" }) && page.form) page.sent.push([page.form, page.note]);
    },
  });
}

const word = fc.string({ unit: fc.constantFrom(..."aaaewqrtojkbxplns"), minLength: 2, maxLength: 7 });
const sentence = fc.array(word, { minLength: 1, maxLength: 4 }).map((words) => words.join(" "));
const gaps = fc.array(fc.integer({ min: 0, max: BEAT_MS - 1 }), { minLength: 40, maxLength: 40 });
const scenes = fc.constantFrom({}, { wait: "loading" }, { wait: "saving", form: "a" }, { form: "a" });

test("text never lets an agent go on or changes a review, wherever the page is when it starts", () => {
  fc.assert(
    fc.property(sentence, gaps, scenes, fc.nat(12), (text, pace, scene, arrival) => {
      const page = openPage(scene);
      [...text].forEach((character, index) => {
        if (index === arrival && page.wait) page.arrive();
        page.type(character, pace[index]);
      });
      page.commit();
      page.pause(PAUSE_MS);
      page.commit();
      expect(page.sent.filter(([form]) => form !== "r")).toEqual([]);
      expect(page.ran.filter((key) => STAKES[key] === "change")).toEqual([]);
      if (!text.startsWith("r")) expect(page.sent).toEqual([]);
    }),
    OPTIONS,
  );
});

test("a slow or uneven typist's words approve nothing either", () => {
  const slow = fc.array(fc.integer({ min: 0, max: PAUSE_MS - 1 }), { minLength: 40, maxLength: 40 });
  fc.assert(
    fc.property(sentence, slow, (rest, pace) => {
      const page = openPage();
      for (const [index, character] of [...`a${rest}`].entries()) page.type(character, pace[index]);
      page.commit();
      expect([page.sent, page.dropped]).toEqual([[], ["doubt"]]);
    }),
    OPTIONS,
  );
});

test("text after R lands whole in Reject, whenever the review arrives", () => {
  fc.assert(
    fc.property(sentence, fc.nat(40), fc.constantFrom("saving", "loading"), (text, arrival, wait) => {
      const page = openPage();
      page.type("a");
      page.commit();
      Object.assign(page, { wait, form: wait === "saving" ? "a" : null, field: false, sent: [] });
      page.type(`r${text.slice(0, arrival)}`);
      page.arrive();
      page.type(text.slice(arrival));
      page.commit();
      expect(page.sent).toEqual([["r", text]]);
    }),
    OPTIONS,
  );
});

test("the rest of a text whose field has gone runs no command", () => {
  fc.assert(
    fc.property(sentence, fc.integer({ min: 0, max: PAUSE_MS - 1 }), (text, gap) => {
      const page = openPage({ form: "r", field: true });
      page.type("not", gap);
      page.arrive();
      page.type(text, gap);
      expect(page.ran).toEqual([]);
      expect(page.dropped).toHaveLength(text.length);
    }),
    OPTIONS,
  );
});

test.each([
  ["no note", 0, ""],
  ["a note after a pause", PAUSE_MS, "checked with accounts"],
  ["a note with a capital, after a beat", BEAT_MS, "Checked"],
])("A with %s approves", (_, pause, note) => {
  const page = openPage();
  page.type("a", pause);
  page.type(note);
  page.commit();
  expect(page.sent).toEqual([["a", note]]);
});

test.each([["aLREADY"], ["eBay"]])("%s is a word", (text) => {
  const page = openPage();
  page.type(text);
  page.commit();
  expect(page.sent).toEqual([]);
});

test("an A that ends a line is text", () => {
  const page = openPage();
  page.type("a");
  page.send({ type: "enter", at: page.now });
  page.commit();
  expect(page.sent).toEqual([]);
});

test("a form whose letter was deleted is not meant, until Tab answers the refusal", () => {
  const page = openPage();
  page.type("a");
  page.send({ type: "backspace" });
  page.pause(PAUSE_MS);
  page.type("Refunded already");
  page.send({ type: "tab" });
  page.commit();
  expect(page.sent).toEqual([]);
  page.send({ type: "tab" });
  page.commit();
  expect(page.sent).toHaveLength(1);
});

test("a click in the form ends the doubt, and a click beside it does not", () => {
  const page = openPage();
  page.type("already");
  page.send({ type: "click", inForm: false });
  page.commit();
  expect(page.sent).toEqual([]);
  page.send({ type: "click", inForm: true });
  page.commit();
  expect(page.sent).toHaveLength(1);
});

test("moving takes no pause, and a key that changes a review stands alone", () => {
  const page = openPage();
  page.type("jjjk", 10);
  page.pause(BEAT_MS);
  page.type("t", LONE_MS);
  expect(page.ran.join("")).toBe("jjjkt");
});

test("a key that came too early works when it is pressed again", () => {
  const page = openPage({ wait: "saving" });
  page.type("a", BEAT_MS);
  page.arrive();
  page.type("a");
  page.commit();
  expect([page.dropped, page.sent]).toEqual([["wait"], [["a", ""]]]);
});
