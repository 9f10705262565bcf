// Light or dark, read from the text colour that the element inherits.

/** Also sets the palette's CSS variables on `coloured`. */
export function themeOf(element, palette, coloured = element) {
  const style = getComputedStyle(element);
  const dark = Number(style.color.match(/[\d.]+/)?.[0]) > 128;
  const recolour = new Map(dark ? Object.values(palette) : []);
  const colours = Object.fromEntries(
    Object.entries(palette).map(([name, shades]) => [name, shades[Number(dark)]]));
  for (const [name, colour] of Object.entries(colours)) coloured.style.setProperty(`--${name}`, colour);
  const font = { family: style.fontFamily, size: 0.9 * parseFloat(style.fontSize), color: colours.ink };
  return { dark, recolour, colours, font, scale: parseFloat(style.fontSize) / 15, id: `${dark} ${font.size}` };
}

/** The Plotly template that gives every figure the same look. */
export function template({ colours, font }) {
  const lines = { gridcolor: colours.faint, zeroline: false, linecolor: colours.grey };
  const ticks = { tickfont: { size: font.size * 0.85, color: colours.muted }, exponentformat: "power" };
  const axis = { ...lines, ...ticks, automargin: true, fixedrange: true, title: { standoff: 6, font } };
  const depth = { ...lines, ...ticks, showbackground: false, showspikes: false, nticks: 3, title: { font } };
  return {
    layout: {
      font,
      paper_bgcolor: "rgba(0,0,0,0)",
      plot_bgcolor: "rgba(0,0,0,0)",
      margin: { l: 8, r: 12, t: 6, b: 6 },
      showlegend: false,
      hovermode: "closest",
      hoverlabel: { bgcolor: colours.paper, bordercolor: colours.grey, font },
      xaxis: axis,
      yaxis: axis,
      scene: { xaxis: depth, yaxis: depth, zaxis: depth },
    },
  };
}
