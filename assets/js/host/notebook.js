// Runs first in a notebook's frame: fits the frame in, and finds the Plotly that its players share.
// pages/notebook/library.py says which outputs carry a copy.
{
  const { plotlyVersion: version, frameElement: frame } = window;
  const root = document.documentElement;
  const copies = (parent.maxentPlotlyCopies ??= {});

  const dark = Number(parent.getComputedStyle(frame).color.match(/[\d.]+/)?.[0]) > 128;
  root.style.colorScheme = dark ? "dark" : "light";
  new ResizeObserver(() => {
    if (root.offsetWidth) frame.style.height = `${root.offsetHeight}px`;
  }).observe(root);

  // A browser takes back the oldest of its few WebGL contexts. Start afresh when next in view.
  window.resumedStep = frame.resumedStep;
  const restart = (entries) => {
    if (!entries.at(-1).isIntersecting || document.querySelector(".plot canvas[data-lost]") === null) return;
    frame.resumedStep = Number(document.querySelector(".player").dataset.step);
    frame.srcdoc = String(frame.srcdoc);
  };
  addEventListener("webglcontextlost", ({ target }) => (target.dataset.lost = ""), true);
  new IntersectionObserver(restart).observe(root);

  /** The browser keeps a copy too, for a notebook whose own have all been cleared. */
  const remembered = async () => {
    const [store, key] = [await parent.caches.open("maxent-lab"), `${parent.origin}/maxent-plotly-${version}`];
    const kept = await store.match(key);
    if (kept) copies[version] ??= await kept.text();
    else if (copies[version]) await store.put(key, new Response(copies[version]));
  };

  const found = async () => {
    const hint = Object.assign(document.createElement("p"), {
      textContent: "The outputs that held this notebook's copy of Plotly are gone. Run any cell that shows a player.",
    });
    for (let tries = 0; ; tries++) {
      copies[version] ??= parent.document.querySelector(`script[data-maxent-plotly="${version}"]`)?.textContent;
      const remembering = remembered().catch(() => {});
      if (!copies[version]) await remembering;
      if (copies[version]) return hint.remove();
      if (tries === 8) document.body.prepend(hint);
      await new Promise((resolve) => setTimeout(resolve, 250));
    }
  };

  window.Plotly = found().then(async () => {
    const text = atob(copies[version]);
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
    const source = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
    document.head.append(Object.assign(document.createElement("script"), { textContent: source }));
    return window.Plotly;
  });
}
