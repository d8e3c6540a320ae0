// Keys and small comforts. Every page but the upload works without this script.

const all = (selector, within = document) => [...within.querySelectorAll(selector)];

// A key that is held down must not also settle the next task.
addEventListener("keydown", (event) => {
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.matches("input:not([type=checkbox]), select")) {
    if (event.key === "Escape") event.target.blur();
    return;
  }
  const target = all("[data-key]").find((one) => one.dataset.key === event.key.toLowerCase() && one.checkVisibility());
  if (!target) return;
  event.preventDefault();
  if (target.matches("input")) {
    target.focus();
    target.select();
  } else {
    target.click();
  }
});

// The second of two clicks would be told that the task is settled already.
addEventListener("submit", (event) => {
  if (event.target.method !== "post") return;
  if (document.body.ariaBusy) event.preventDefault();
  document.body.ariaBusy = "true";
});
addEventListener("pageshow", () => (document.body.ariaBusy = null));

// The buttons' amounts are those of the saved fields, so they give way once one of those is edited.
const DECIDE_THE_AMOUNT = ["total", "tax", "currency", "order"];

function markEdits(form) {
  const edited = all("[name^=was-]", form).flatMap((earlier) => {
    const input = form.elements[earlier.name.slice("was-".length)];
    const differs = input.value.trim() !== earlier.value.trim();
    input.closest(".field").classList.toggle("edited", differs);
    return differs ? [input.name] : [];
  });
  form.classList.toggle("amount-edited", edited.some((name) => DECIDE_THE_AMOUNT.includes(name)));
}
all("form").forEach(markEdits);
addEventListener("input", (event) => event.target.form && markEdits(event.target.form));

for (const button of all("[data-fill]")) {
  button.addEventListener("click", () => {
    button.form.elements[button.dataset.fill].value = button.value;
    markEdits(button.form);
  });
}

// The field that has the cursor lights up its box on the page.
addEventListener("focusin", (event) => {
  for (const box of all(".exhibit:first-of-type rect.read")) {
    box.classList.toggle("lit", Boolean(event.target.name) && box.dataset.field === event.target.name);
  }
});

// Beside the panel the evidence scrolls by itself, and starts at the box in doubt.
const evidence = document.querySelector(".evidence");
const doubted = evidence?.querySelector("rect.doubted");
if (doubted && !evidence.querySelector(".match") && evidence.scrollHeight > evidence.clientHeight) {
  const below = doubted.getBoundingClientRect().bottom - evidence.getBoundingClientRect().bottom;
  if (below > 0) evidence.scrollTop = below + evidence.clientHeight / 3;
}
