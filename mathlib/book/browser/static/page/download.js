// The download buttons save a file. A browser will neither save nor fetch a local file for a page, but it
// will run one, so the build puts each source beside itself as a script.
for (const link of document.links) {
  if (!link.matches(".btn-download-source-button, .btn-download-notebook-button")) continue;
  link.download = decodeURIComponent(link.pathname.split("/").pop());
  link.removeAttribute("target");
  if (location.protocol !== "file:") continue;
  link.addEventListener("click", (event) => {
    event.preventDefault();
    /** @type {HTMLScriptElement & {content?: string}} */
    const script = Object.assign(document.createElement("script"), { src: `${link.href}.js` });
    script.onload = () => {
      const href = URL.createObjectURL(new Blob([script.content], { type: "application/octet-stream" }));
      Object.assign(document.createElement("a"), { href, download: link.download }).click();
    };
    script.onerror = () => location.assign(link.href);
    document.head.append(script);
  });
}
