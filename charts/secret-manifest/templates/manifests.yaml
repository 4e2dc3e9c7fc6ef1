{{- if not (and .Values.manifests .Values.opener) -}}
  {{- fail "No manifests were sent, and rendering none would delete every object. Upgrade this release with Terraform." -}}
{{- end -}}
{{- $given := dict "opener" .Values.opener "secrets" (.Values.secrets | default dict) -}}
{{- range $position, $manifest := .Values.manifests -}}
  {{- if not (and .apiVersion .kind (.metadata).name) -}}
    {{- fail (printf "manifests[%d] must have apiVersion, kind and metadata.name." $position) -}}
  {{- end -}}
  {{- include "refuseUnpatchable" (dict "manifest" $manifest "root" $) -}}
  {{- /* A copy, because the values are stored with the release. */ -}}
  {{- $node := dict "given" $given "value" (toJson $manifest | fromJson) -}}
  {{- if and (eq .apiVersion "v1") (eq .kind "Secret") }}{{ include "encodeSecret" $node }}{{ end }}
---
# manifests[{{ $position }}]
{{ include "node" $node }}
{{ end -}}
