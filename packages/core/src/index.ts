export { type AnnotatePreview, annotate, previewAnnotate } from "./annotate/annotate.js";
export type { AnnotateOptions, Annotation, AnnotationResult } from "./annotate/result.js";
export { previewScan, type ScanOptions, type ScanResult, scan } from "./annotate/scan.js";
export type { Pattern } from "./annotate/scan-file.js";
export { annotationTables } from "./annotate/tables.js";
export { type Audit, type AuditOptions, audit } from "./audit/audit.js";
export { auditTables, type Table } from "./audit/tables.js";
export { AgarError, type Problem, Stop } from "./base/errors.js";
export type { ContextOptions, Notice } from "./base/job.js";
export { type CheckOptions, check } from "./check/check.js";
export { type FixPreview, previewFix } from "./check/preview-fix.js";
export type { CheckResult, LocatedFinding } from "./check/tally.js";
export { type DraftOptions, type DraftPlan, type DraftResult, draftFlavor } from "./draft/draft-flavor.js";
export { evaluate } from "./eval/evaluate.js";
export type { EvaluateOptions } from "./eval/options.js";
export { type EvalPreview, previewEval } from "./eval/preview.js";
export type { EvalChart, EvalResult, EvalTable } from "./eval/result.js";
export { type ExportOptions, type ExportResult, exportCorpus } from "./export/export-corpus.js";
export { measureTokens, type ShownRow, showRow } from "./export/inspect.js";
export { type MixManifest, type MixOptions, mix } from "./export/mix.js";
export type { MixPlan } from "./export/mix-plan.js";
export { type PublishOptions, type PublishResult, publish } from "./export/publish.js";
export { defineFlavor, type FlavorDefinition, type FlavorRef } from "./flavor/definition.js";
export { init } from "./flavor/init.js";
export type { Judgement } from "./flavor/judge.js";
export type { Overrides } from "./flavor/overrides.js";
export { flavors, type ShippedFlavor } from "./flavor/shipped.js";
export type { CorpusRule, RecordRule, Rule, TextRule } from "./lint/rule.js";
export {
  type ChatMessage,
  type Model,
  ModelError,
  type ModelReply,
  type ModelRequest,
  type TokenLogprob,
  type ToolDefinition,
  type Usage,
} from "./model/model.js";
export type { ModelConfig } from "./model/model-config.js";
export { promptHash } from "./model/replay.js";
export type { Entry } from "./read/read-corpus.js";
export type { Finding, Span } from "./record/finding.js";
export type { CorpusRecord, Field, FieldKind, Message, Row, ToolCall } from "./record/record.js";
export { type TokenStatistics, tokenStatistics } from "./render/statistics.js";
export { type ReportOptions, type ReportResult, report } from "./report/report.js";
export { readDotEnv } from "./run/dot-env.js";
export { type Preview, previewResume, previewRun, previewTopup } from "./run/dry-run.js";
export { fix, resume, run, topup } from "./run/jobs.js";
export type {
  FixOptions,
  JobOptions,
  Progress,
  ProgressEvent,
  ResumeOptions,
  RunOptions,
  RunResult,
  TopupOptions,
} from "./run/options.js";
export { nextCommand, type RunStatus, status } from "./run/status.js";
export { type OpenOptions, openModel, type ReadOptions, readCorpus, readPrompts } from "./standalone.js";
export type { RejectedLine, SnapshotLine } from "./store/lines.js";
export type { Manifest, Spend } from "./store/manifest.js";
export type { TrainingProgress, TrialOptions } from "./trial/options.js";
export type { TrialPreview, TrialResult } from "./trial/result.js";
export { openRewards, type RewardRequest, type RewardsOptions } from "./trial/rewards.js";
export { previewTrial, trial } from "./trial/trial.js";
