// Reads a workflow as strictly as the measurements allow, and every branch of it, whether or not it ever runs.
import { BUILT_IN, catalogueOf, NOTE, TEXT, TOP_LEVEL, UUID } from "./catalogue.ts";
import { demand, referencesIn } from "./forms.ts";

const IS = 4;

/** Returns steps, `{name, uuid, parameters}`. A block's step has `body`, `endUuid` and maybe `otherwise`. */
export function readWorkflow({ WFWorkflowActions: actions, ...rest }, macOS) {
  referencesIn(rest, TOP_LEVEL, "workflow");
  demand(Array.isArray(actions), "The workflow has no actions");
  const steps = actions.map((action) => stepOf(action, macOS));
  demand(new Set(steps.map(({ uuid }) => uuid)).size === steps.length, "Two actions have one UUID");
  const tree = nested(steps);
  checkReferences(tree, { visible: new Map(), single: [], inLoop: false });
  return tree;
}

function stepOf({ WFWorkflowActionIdentifier: identifier, WFWorkflowActionParameters, ...rest }, macOS) {
  referencesIn(rest, {}, identifier);
  const form = catalogueOf(macOS)[identifier];
  demand(form, `${identifier} is not known to work on macOS ${macOS}`);
  const { UUID: uuid, ...parameters } = WFWorkflowActionParameters ?? {};
  const name = identifier.replace(BUILT_IN, "").replace(/^com\.apple\.\w+\./, "");
  referencesIn(uuid, UUID, `${name}.UUID`);
  return { name, uuid, parameters, uses: referencesIn(parameters, form, name) };
}

function nested(steps) {
  const top = { body: [] };
  const open = [top];
  const groups = new Set();
  for (const step of steps) {
    const { WFControlFlowMode: mode, GroupingIdentifier: group } = step.parameters;
    const block = open.at(-1);
    if (!mode) (block.otherwise ?? block.body).push(step);
    if (mode === 0) {
      demand(!groups.has(group), "Two blocks have one GroupingIdentifier");
      groups.add(group);
      open.push(Object.assign(step, { body: [] }));
    } else if (mode) {
      const fits = block.name === step.name && block.parameters.GroupingIdentifier === group;
      demand(fits && !(mode === 1 && block.otherwise), `The blocks are unbalanced at a ${step.name}`);
      if (mode === 1) block.otherwise = [];
      else open.pop().endUuid = step.uuid;
    }
  }
  demand(open.length === 1, "The blocks are unbalanced: one has no end");
  return top.body;
}

/** `visible` holds the steps that have surely run; `single`, the searches known to have found one note. */
function checkReferences(steps, outer) {
  const scope = { ...outer, visible: new Map(outer.visible) };
  for (const step of steps) {
    for (const use of step.uses) checkUse(step, use, scope);
    if (step.body) {
      const isLoop = step.name === "repeat.each";
      demand(!(isLoop && scope.inLoop), "A loop within a loop is not known to work");
      const single = [...scope.single, ...countedAsOne(step, scope.visible)];
      checkReferences(step.body, { ...scope, single, inLoop: isLoop || scope.inLoop });
      checkReferences(step.otherwise ?? [], scope);
    }
    scope.visible.set(step.endUuid ?? step.uuid, step);
  }
}

function checkUse(step, { reference, form, key }, { visible, single, inLoop }) {
  const source = visible.get(reference.OutputUUID);
  const exists = { ExtensionInput: true, Variable: inLoop, ActionOutput: source }[reference.Type];
  demand(exists, `${key} is a dangling reference`);
  if (form === NOTE || reference.Aggrandizements) {
    demand(single.includes(source), `${key} could be no note, or several`);
  }
  const needsText = step.name === "conditional" || form === TEXT && step.name !== "gettext";
  demand(
    !(needsText && ["getvalueforkey", "count"].includes(source?.name)),
    `${key} is untyped: it must go through gettext`,
  );
  if (step.name === "AddTagsToNotesLinkAction" && key.endsWith(".tags")) {
    demand(source?.uses[0]?.reference.Type === "Variable", "Adding a tag works only if Repeat Item names it");
  }
}

/** The search of which a condition says: its count, as text, is 1. */
function countedAsOne(step, visible) {
  const { WFCondition, WFConditionalActionString } = step.parameters;
  if (WFCondition !== IS || WFConditionalActionString !== "1") return [];
  const input = (user) => visible.get(user?.uses[0]?.reference.OutputUUID);
  const text = input(step);
  const count = input(text);
  const search = input(count);
  const isCountAlone = text?.parameters.WFTextActionText?.Value?.string.length === 1;
  return isCountAlone && count?.name === "count" && search?.name === "filter.notes" ? [search] : [];
}
