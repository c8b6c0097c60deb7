// Light or dark. It blocks the page for an instant, so that the wrong one never flashes.

{
  const systemDark = matchMedia("(prefers-color-scheme: dark)");
  const apply = () => {
    document.body.dataset.mdColorScheme = localStorage.getItem("bb-scheme") ?? (systemDark.matches ? "slate" : "default");
  };
  apply();
  systemDark.addEventListener("change", apply);
  document.addEventListener("click", ({target}) => {
    if (!target.closest("#scheme")) return;
    localStorage.setItem("bb-scheme", document.body.dataset.mdColorScheme === "slate" ? "default" : "slate");
    apply();
  });
}
