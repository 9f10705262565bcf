// The one Streamlit component: loads the widget that `data.module` names and keeps it updated.

const mounted = new WeakMap();

/** Streamlit sets window.Plotly too, so keep ours and put theirs back. */
function loadPlotly(folder) {
  return (window.maxentPlotly ??= new Promise((resolve, reject) => {
    const theirs = window.Plotly;
    const onload = () => {
      resolve(window.Plotly);
      window.Plotly = theirs ?? window.Plotly;
    };
    const script = { src: new URL("plotly.min.js", folder), onload, onerror: reject };
    document.head.append(Object.assign(document.createElement("script"), script));
  }));
}

/** Streamlit can apply app.css after it has mounted us, and what we had shown would jump. */
async function styled() {
  const applied = () => getComputedStyle(document.documentElement).getPropertyValue("--lab-type");
  while (!applied()) await new Promise((resolve) => setTimeout(resolve, 10));
}

async function create(parent, { module, folder }) {
  parent.ariaBusy = "true";
  const base = new URL(folder, location.href);
  // The editor comes before the solve, so it gives Plotly a head start. Home needs none.
  const plotly = module.startsWith("host/") ? null : loadPlotly(base);
  const { default: Widget } = await import(new URL(`${module}.js`, base));
  if (module !== "host/keeper") await styled(); // Kept work should start on its way back at once.
  return new Widget(parent, module === "player/player" ? await plotly : undefined);
}

export default function ({ parentElement, data: [data], setStateValue, setTriggerValue }) {
  if (!mounted.has(parentElement)) mounted.set(parentElement, create(parentElement, data));
  const widget = mounted.get(parentElement);
  // Edits and commands are state, so that the last always arrives. Everything else is an event.
  const send = (name, value) => (["edit", "commands"].includes(name) ? setStateValue : setTriggerValue)(name, value);
  widget.then((ready) => {
    ready.update(data, send);
    parentElement.ariaBusy = "false";
  });
  return () => {
    mounted.delete(parentElement);
    widget.then((ready) => ready.destroy());
  };
}
