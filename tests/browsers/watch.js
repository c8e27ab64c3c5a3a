// Runs in the page, before it: WebKitGTK's driver shows no console. The list outlasts a reload.
{
  const note = (error) => sessionStorage.setItem("errors", `${sessionStorage.getItem("errors") ?? ""}${error}\n`);
  // A file that fails to load tells only its element, so errors are caught on the way down.
  addEventListener("error", ({ message, target }) => note(message ?? `cannot load ${target.outerHTML}`), true);
  addEventListener("unhandledrejection", ({ reason }) => note(reason));
  addEventListener("securitypolicyviolation", (event) => note(`${event.effectiveDirective} blocks ${event.blockedURI}`));
  console.error = (...parts) => note(parts.join(" "));
}
