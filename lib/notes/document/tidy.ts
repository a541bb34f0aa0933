export { recogniseStyles as tidy } from "./recognise_styles.ts";
