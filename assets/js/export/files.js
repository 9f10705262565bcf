// The file that the dialog saves: one step, numbered steps for Beamer, or an animation.
import { pace } from "../player/transport.js";
import { toZip } from "./bytes.js";
import { Gif } from "./gif.js";
import { toPdf } from "./pdf.js";
import { painted, toPng, toSvg } from "./svg.js";

const WRITERS = { pdf: toPdf, svg: toSvg, png: toPng };
const GIF_PIXELS = 1200; // on its longer side
const LAST_FRAME_SECONDS = 2;

function beamer(name, numbers, format) {
  return String.raw`% Compile this beside the figures, or copy the frame into your talk and load pgffor.
\documentclass[aspectratio=169]{beamer}
\usepackage{pgffor}
\begin{document}
\begin{frame}
  \centering
  \foreach \step [count=\slide] in {${numbers}} {%
    \includegraphics<\slide>[width=\linewidth,height=0.85\textheight,keepaspectratio]{${name}-\step.${format}}%
  }
\end{frame}
\end{document}
`;
}

async function* pictures(sheet, steps, report) {
  for (const [i, step] of steps.entries()) {
    report(i / steps.length);
    yield [await sheet.picture(step), step];
  }
}

/** Each takes a settled sheet, and gives a file's name and content. */
export const FILES = {
  async step(sheet, [step], name, format) {
    return [`${name}.${format}`, await WRITERS[format](await sheet.picture(step))];
  },

  async steps(sheet, steps, name, format, report) {
    const number = (step) => String(step).padStart(String(steps.at(-1)).length, "0");
    const files = [];
    for await (const [picture, step] of pictures(sheet, steps, report)) files.push([`${name}-${number(step)}.${format}`, await WRITERS[format](picture)]);
    // LaTeX does not read SVG.
    if (format !== "svg") files.push([`${name}-frame.tex`, new Blob([beamer(name, steps.map(number), format)])]);
    return [`${name}.zip`, await toZip(files)];
  },

  async animation(sheet, steps, name, _, report) {
    const gif = new Gif();
    for await (const [picture, step] of pictures(sheet, steps, report)) {
      const pen = await painted(picture, GIF_PIXELS / Math.max(picture.width, picture.height));
      gif.add(pen.getImageData(0, 0, pen.canvas.width, pen.canvas.height), step === steps.at(-1) ? LAST_FRAME_SECONDS : 1 / pace(steps.length));
    }
    return [`${name}.gif`, gif.file()];
  },
};
