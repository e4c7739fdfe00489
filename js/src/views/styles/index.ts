import base from "./base.css";
import checks from "./checks.css";
import drawer from "./drawer.css";
import exporting from "./export.css";
import header from "./header.css";
import layout from "./layout.css";
import outputs from "./outputs.css";
import profiles from "./profiles.css";
import roles from "./roles.css";
import rows from "./rows.css";
import trust from "./trust.css";
import views from "./views.css";

export const STYLES = [
  base,
  exporting,
  header,
  roles,
  views,
  layout,
  drawer,
  outputs,
  profiles,
  checks,
  trust,
  rows,
].join("");
