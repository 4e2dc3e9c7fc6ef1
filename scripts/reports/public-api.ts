import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';

const ROOT = join(__dirname, '..', '..');

export interface Member {
  /** Such as `static variable(name: string, options: RevisionOptions): SecretValue`. */
  readonly signature: string;
  readonly name: string;
  readonly type: string;
  readonly isRequiredProp: boolean;
  readonly description: string;
  readonly fallback?: string;
}

export interface Export {
  /** Such as `cdktf-secrets/kubernetes`. */
  readonly entry: string;
  readonly name: string;
  readonly kind: 'class' | 'abstract class' | 'interface' | 'enum';
  readonly bases: string[];
  readonly description: string;
  readonly members: Member[];
}

export function compilerOptions(): ts.CompilerOptions {
  const { config } = ts.readConfigFile(join(ROOT, 'tsconfig.json'), ts.sys.readFile);
  return ts.parseJsonConfigFileContent(config, ts.sys, ROOT).options;
}

/** All that the entry points of package.json export. */
export function publicApi(): Export[] {
  const { exports } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  const paths = Object.keys(exports).filter((path) => !path.endsWith('.json'));
  const fileOf = (path: string): string => join(ROOT, 'src', path, 'index.ts');
  const program = ts.createProgram(paths.map(fileOf), compilerOptions());
  const checker = program.getTypeChecker();

  return paths.flatMap((path) => {
    const module = checker.getSymbolAtLocation(program.getSourceFile(fileOf(path)) as ts.Node) as ts.Symbol;
    const symbols = checker.getExportsOfModule(module).sort((a, b) => (a.name < b.name ? -1 : 1));
    return symbols.map((symbol) => {
      const target = symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
      return describe(checker, `cdktf-secrets${path.slice(1)}`, target);
    });
  });
}

function describe(checker: ts.TypeChecker, entry: string, symbol: ts.Symbol): Export {
  const node = symbol.declarations?.[0] as ts.Node;
  const common = { entry, name: symbol.name, description: textOf(symbol.getDocumentationComment(checker)) };
  if (ts.isEnumDeclaration(node)) {
    return { ...common, kind: 'enum', bases: [], members: node.members.map((member) => memberOf(checker, member)) };
  }
  if (!ts.isClassDeclaration(node) && !ts.isInterfaceDeclaration(node)) {
    throw new Error(
      `${entry} exports ${symbol.name}. jsii would leave it out: export only classes, interfaces and enums.`,
    );
  }
  const isAbstract = ts.getCombinedModifierFlags(node) & ts.ModifierFlags.Abstract;
  return {
    ...common,
    kind: ts.isInterfaceDeclaration(node) ? 'interface' : isAbstract ? 'abstract class' : 'class',
    bases: (node.heritageClauses ?? []).flatMap((clause) => clause.types.map((type) => type.getText())),
    members: [...node.members].filter(isPublic).map((member) => memberOf(checker, member)),
  };
}

function isPublic(member: ts.Declaration): boolean {
  const hidden = ts.getCombinedModifierFlags(member) & ts.ModifierFlags.NonPublicAccessibilityModifier;
  return (
    !hidden && !ts.isSetAccessor(member) && !ts.getJSDocTags(member).some((tag) => tag.tagName.text === 'internal')
  );
}

function memberOf(checker: ts.TypeChecker, node: ts.NamedDeclaration): Member {
  const symbol = node.name && checker.getSymbolAtLocation(node.name);
  const name = symbol?.name ?? 'constructor';
  const typeOf = (typed: ts.Node & { type?: ts.Node }): string =>
    typed.type?.getText().replace(/\s+/g, ' ') ?? checker.typeToString(checker.getTypeAtLocation(typed));
  const prefix = ts.getCombinedModifierFlags(node) & ts.ModifierFlags.Static ? 'static ' : '';
  const isOptional = (item: object): boolean =>
    Boolean(
      (item as ts.ParameterDeclaration).questionToken ??
      (ts.isParameter(item as ts.Node) && (item as ts.ParameterDeclaration).initializer),
    );

  let type = typeOf(node);
  let signature = `${prefix}${name}${isOptional(node) ? '?' : ''}: ${type}`;
  if (ts.isEnumMember(node)) {
    type = node.initializer?.getText() ?? '';
    signature = `${name} = ${type}`;
  } else if (ts.isFunctionLike(node) && !ts.isAccessor(node)) {
    const parameters = node.parameters.map(
      (item) =>
        `${item.dotDotDotToken ? '...' : ''}${item.name.getText()}${isOptional(item) ? '?' : ''}: ${typeOf(item)}`,
    );
    signature = `${prefix}${name}(${parameters.join(', ')})${node.type ? `: ${type}` : ''}`;
  }
  const commented = ts.isConstructorDeclaration(node) ? checker.getSignatureFromDeclaration(node) : symbol;
  const fallback = symbol?.getJsDocTags(checker).find((tag) => tag.name === 'default');
  return {
    name,
    type,
    signature,
    isRequiredProp: ts.isPropertySignature(node) && !isOptional(node),
    description: textOf(commented?.getDocumentationComment(checker)),
    fallback: fallback && textOf(fallback.text),
  };
}

function textOf(parts: ts.SymbolDisplayPart[] | undefined): string {
  return ts.displayPartsToString(parts).replace(/\s+/g, ' ');
}
