{{- /* .value with each placeholder filled in. A secret's own text is never searched for placeholders. */ -}}
{{- define "filled" -}}
  {{- range $position, $part := splitList .given.opener .value -}}
    {{- if eq $position 0 -}}
      {{- $part -}}
    {{- else -}}
      {{- $cut := splitn "}}" 2 $part -}}
      {{- if not (hasKey $.given.secrets $cut._0) -}}
        {{- fail (printf "The secret %s was not sent. Upgrade this release with Terraform: raise its revision, and keep the manifest experiment off." $cut._0) -}}
      {{- end -}}
      {{- get $.given.secrets $cut._0 }}{{ $cut._1 -}}
    {{- end -}}
  {{- end -}}
{{- end -}}

{{- /* Quoted YAML in ASCII, which no parser folds. Helm deletes a "no value" in angle brackets from its output. */ -}}
{{- define "quoted" -}}
  {{- printf "%+q" . | replace "<" "\\x3c" -}}
{{- end -}}

{{- /* Any .value as one line of YAML. */ -}}
{{- define "node" -}}
  {{- if kindIs "map" .value -}}
    {{- "{" -}}
    {{- range $key, $member := .value -}}
      {{- if contains $.given.opener $key }}{{ fail "A key must not hold a secret." }}{{ end -}}
      {{- include "quoted" $key }}: {{ include "node" (dict "given" $.given "value" $member) }},
    {{- end -}}
    {{- "}" -}}
  {{- else if kindIs "slice" .value -}}
    [{{ range .value }}{{ include "node" (dict "given" $.given "value" .) }},{{ end }}]
  {{- else if kindIs "string" .value -}}
    {{- include "filled" . | include "quoted" -}}
  {{- else -}}
    {{- toJson .value -}}
  {{- end -}}
{{- end -}}

{{- /*
Moves the stringData of the Secret in .value to its data: Helm cannot take a key of stringData off a live Secret.
Refuses data that is not base64, because the API server's error would quote the whole Secret.
*/ -}}
{{- define "encodeSecret" -}}
  {{- $data := dict -}}
  {{- range $key, $member := .value.data -}}
    {{- $text := include "filled" (dict "given" $.given "value" (toString $member)) | replace "\r" "" | replace "\n" "" -}}
    {{- if not (and (kindIs "string" $member) (regexMatch "^([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$" $text)) -}}
      {{- fail (printf "data.%s of the Secret %s must be base64. Put text into stringData." $key $.value.metadata.name) -}}
    {{- end -}}
    {{- $_ := set $data $key $text -}}
  {{- end -}}
  {{- range $key, $member := .value.stringData -}}
    {{- if not (kindIs "string" $member) -}}
      {{- fail (printf "stringData.%s of the Secret %s must be text." $key $.value.metadata.name) -}}
    {{- end -}}
    {{- $_ := set $data $key (include "filled" (dict "given" $.given "value" $member) | b64enc) -}}
  {{- end -}}
  {{- $_ := set (unset .value "stringData") "data" $data -}}
{{- end -}}
