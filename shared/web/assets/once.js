// One press, one action. The second of a double click may land on this page or already on the next,
// where the same place and the same key would settle another document.
{
  // Counted from the first press. Systems take up to 500 ms between two clicks for a double click.
  const PAUSE_MS = 800;
  const root = document.documentElement;
  const pauseLeft = () => {
    const since = Date.now() - Number(sessionStorage.actedAt ?? 0);
    return since < 0 ? 0 : Math.max(PAUSE_MS - since, 0);
  };

  addEventListener("submit", (event) => {
    const form = event.target;
    if (form.method !== "post") return;
    const isAboutDocument = form.matches("[action^='documents/']");
    if (root.ariaBusy || (isAboutDocument && pauseLeft())) return event.preventDefault();
    root.ariaBusy = "true";
    if (isAboutDocument) sessionStorage.actedAt = Date.now();
  });
  addEventListener("pageshow", (event) => event.persisted && (root.ariaBusy = null));

  // Nor may it tick "This is a separate purchase".
  addEventListener("click", (event) => pauseLeft() && event.target.closest(".choices .check") && event.preventDefault());

  root.classList.toggle("pausing", pauseLeft() > 0);
  setTimeout(() => root.classList.remove("pausing"), pauseLeft());
}
