/** `adminPassword`, `ADMIN_PASSWORD` and `admin.password` all become `_admin_password`. */
export function words(name: string): string {
  return `_${name.replace(/([a-z0-9])([A-Z])/g, '$1_$2').replace(/[^A-Za-z0-9]+/g, '_')}`.toLowerCase();
}

/** The same few names are asked about millions of times in a large state. */
function remembered(test: (words: string) => boolean): (name: string) => boolean {
  const answers = new Map<string, boolean>();
  return (name) => {
    let answer = answers.get(name);
    if (answer === undefined) {
      if (answers.size > 10_000) answers.clear();
      // Only a name's end tells what it is, and the patterns are not made for pages of text.
      answers.set(name, (answer = test(words(name.slice(-200)).replace(ENCODING, ''))));
    }
    return answer;
  };
}

/** Endings that leave a name's meaning as it is. */
const ENCODING = /(_(b64|base64|encoded|raw|value|json|content|plain|plaintext|\d+))+$|(?<=password|key|token)\d$/;

const SETTING =
  '(client|tenant|subscription|object|project|account|app|application)?ids?|names?|user|username|hosts?|hostnames?|port|region|fqdn|endpoint|arns?';
const PUBLIC = new RegExp(
  `_(${SETTING}|login|emails?|domains?|origins?|dns|gateway|subnets?|enabled|version|revision|namespace|server|ips?|address|bucket|database|dbname|crt|cas?|certs?|certificates?|` +
    '(public|pub)_?keys?(_[a-z]+)?|(cert|certificate|request|crt|ca|issuer|chain|anchors?)_pem|ca_data|authority(_data)?|known_hosts|authorized_keys?|fingerprint|thumbprint|sha256|md5|' +
    'type|path|location|zone|count|length|size|ttl|days|date|timeout|engine|scheme|protocol|mode|level|env|environment|prefix|suffix|cidrs?|issuer|audience|scopes?|owner|org|organization|repo|repository|branch|tag|image|label|description|identifier|self_link|accessor|policy|arn|' +
    'pub|public|user_agent|model|algorithm|instrumentation_?key|(app(lication)?)?_?insights?_(connection_?string|key))$',
);

/** The address of a site. That of a database or a webhook often holds a password. */
const namesSite = (text: string): boolean =>
  /_(base|api|app|site|web|public|front_?end|back_?end|issuer|redirect|callback|log(in|out)|(next)?auth|server|host|repo(sitory)?|registry|endpoint|s3|vault|keycloak|grafana|supabase|root|portal|dashboard)_ur[il]s?$/.test(
    text,
  ) &&
  !/slack|discord|teams|hook|sas_|signed|sql|mongo|redis|amqp|rabbit|postgres|database|_db_|result_backend/.test(text);

/** A name for something that people mark sensitive, or keep beside a password, and that is no secret. */
export const namesPublicValue = remembered(
  (text) => (PUBLIC.test(text) || namesSite(text)) && !/(role|_app_?role|vault|^)_secret_id$/.test(text),
);

const STORED_SETTING = new RegExp(
  `_(${SETTING}|email|domain|ip|address|public_key|ami|version|bucket|environment|user_agent|model|server|(cert|certificate)_data|instrumentation_?key|(app)?insights?_(connection_?string|key))$`,
);

/** Stores keep settings too. Narrower than the above, since a secret is often named for its user, server or database. */
export const namesStoredSetting = remembered(
  (text) => (STORED_SETTING.test(text) || namesSite(text)) && !/role_secret_id$/.test(text),
);

/** `deploy_public_key_text`, but not `public_db_password`. */
export const namesPublicPart = remembered((text) =>
  /_pub(lic)?(_(?!.*(private|secret|pass|token|cred|api))|$)/.test(text),
);

/** Words that only look like a secret's. */
const FALSE_FRIENDS = /key_?(vault|cloak|space|word)|author(?!iz)|(by|com)pass|passenger|external_secrets?/g;

/** A name that may well belong to a secret. It decides only where something else already points to one. */
export const soundsSecret = remembered((text) =>
  /pass|pwd|token|secret|key|cred|auth|(ssh|rsa|tls)_private|pem|connection|conn_?str|dsn|webhook|(kube|talos|docker)_?(config|cfg)|_sas|jwt|salt|pfx|psk|licen[sc]e|_(pat|pw)$|_(database|db|mongo(db)?|redis|amqp|postgres(ql)?)_ur[il]$/.test(
    text.replace(FALSE_FRIENDS, ''),
  ),
);

/** A name that belongs to a secret if its value is random or sensitive. Otherwise it may be that of a Secret or its key. */
export const endsSecret = remembered((text) =>
  /(passw(or)?d|_pass|_pw|secrets?|_(?<!(partition|sort|state|public|pub|bucket|tag)_)key|token|salt|cred(ential)?s|(kube|talos)_?config|_key_base)(?!.*_(suffix|postfix|prefix|id|name))(_|$)/.test(
    text.replace(FALSE_FRIENDS, ''),
  ),
);

/** A name under which any value is the credential itself, whatever that is called or looks like. */
export const namesPassword = remembered((text) =>
  /(password|passwd|passphrase|_api_?(key|token)|_client_?secret)$/.test(text),
);

const KEYS =
  'api|app|application|auth|private|priv|licen[sc]e|secret|encryption|signing|master|shared|preshared|account|routing|integration|' +
  '(secret|account|storage|primary|secondary)_?access|primary|secondary|subscription|admin|unseal|fernet|hmac|jwt|client|tailscale|session|cookie|' +
  'enc|gossip|service_?role|service_?account|storage|sas|open_?ai|anthropic|stripe|sendgrid|mailgun';
const SECRETS =
  'client|app|application|api|jwt|webhook|cookie|shared|session|signing|oauth|nextauth|hmac|consumer|key|sp|spn|principal|token|' +
  'oidc|oauth2|sso|aad|keycloak|csrf|django|flask|rails|refresh|encryption|totp|radius';
const CREDENTIAL = new RegExp(
  `(password|passwd|passphrase|(?<!by|com|(action|proxy|cgi|wsgi|grpc)_)pass|_pwd?|_(kube|talos)_?config(_raw)?|_token|_pat|_psk|_(${KEYS})_?key(_pem|_openssh|_data)?|_(${SECRETS})_?secret|_secret_key_base|` +
    '_(access|auth|api|bot)token|_webhook_?ur[il]|_connection_?string|_conn_str(ing)?|_sas_ur[il]|_(database|mongo(db)?)_ur[il])$',
);
const ABOUT_CREDENTIAL =
  /_(existing|encrypted|(app)?insights?|revision|checksum|cdktf_secrets|use|enable|enabled|disable|create|generate|manage|require|rotate|reset|has|is|allow|automount|mount|ref|keys|from|inject|external_secrets?|(password|token|credentials?)_secret(?!$))_|_(kms|cmk)_\w*key$|_(kms|ssh|public|page|next|idempotency|client|creation|update|version|lock|verification|validation|correlation|resource)_(master_key|token)$/;

/** A name that can only mean a credential itself, not a switch or the name of the place that keeps one. */
export const namesCredential = remembered((text) => CREDENTIAL.test(text) && !ABOUT_CREDENTIAL.test(text));

/** `var.db.password`, but not `var.secret_ids.password`. */
export function namesCredentialIn(owner: string, attribute: string): boolean {
  return namesCredential(attribute) && !/_(ids|arns|names|refs?|references|paths|keys|uris)(_|$)/.test(words(owner));
}

/** Whether the name of a type of resource says that it makes or reads a secret. */
export const namesSecretMaker = remembered(
  (text) =>
    (CREDENTIAL.test(text) && !ABOUT_CREDENTIAL.test(text)) ||
    /_(secrets?|credentials|kube_?config|(access|tailnet|spaces|service_account|setup)_key|(tunnel|user)_token|(kubernetes|k8s|lke|database)_cluster|database_(user|replica|connection_pool)|provider_oauth2|app_oauth|machine_configuration)$|^(_data)?_(sops_|onepassword_item|bitwarden_item|acme_(certificate|registration))/.test(
      text,
    ),
);

/** Such a type may make a secret, or may only name or describe one. */
export const hintsAtSecret = remembered((text) =>
  /(?<!(ssh|public|deploy|gpg|kms|crypto|signing|encryption|host|foreign|primary|tag)_)(key|credential|cert(ificate)?_key)$|(?<!_(role|group|policy))_(kubeconfig|oauth_client|tunnel|tunnel_cloudflared)$/.test(
    text,
  ),
);

export function namesPublicFile(path: string): boolean {
  return /(\.(pub|crt|cer)|known_hosts|(public|cert|chain|[-_./]ca)\.pem)\)?$/i.test(path);
}

/** A file that holds a private key or an account's credentials. */
export function namesKeyFile(path: string): boolean {
  return /(\.(key|pfx|p12)|(^|\/)id_(rsa|ed25519|ecdsa)|(priv(ate)?[-_.]?key|[-_./]key)\.pem|(credentials|[-_]key|service[-_]?account)\.json)$/i.test(
    path,
  );
}
