//! Node kinds and fields. Both enums mirror the names in `tree-sitter-java-orchard`.

/// The kind of a syntax node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Kind {
    /// Text that could not be parsed. Its children are the nodes recognized inside it.
    #[strum(serialize = "ERROR")]
    Error,
    AnnotatedType,
    Annotation,
    AnnotationArgumentList,
    AnnotationTypeBody,
    AnnotationTypeDeclaration,
    AnnotationTypeElementDeclaration,
    ArgumentList,
    ArrayAccess,
    ArrayCreationExpression,
    ArrayInitializer,
    ArrayType,
    AssertStatement,
    AssignmentExpression,
    Asterisk,
    BinaryExpression,
    BinaryIntegerLiteral,
    Block,
    BlockComment,
    BooleanType,
    BreakStatement,
    CastExpression,
    CatchClause,
    CatchFormalParameter,
    CatchType,
    CharacterLiteral,
    ClassBody,
    ClassDeclaration,
    ClassLiteral,
    CompactConstructorDeclaration,
    ConstantDeclaration,
    ConstructorBody,
    ConstructorDeclaration,
    ContinueStatement,
    DecimalFloatingPointLiteral,
    DecimalIntegerLiteral,
    Dimensions,
    DimensionsExpr,
    DoStatement,
    ElementValueArrayInitializer,
    ElementValuePair,
    EnhancedForStatement,
    EnumBody,
    EnumBodyDeclarations,
    EnumConstant,
    EnumDeclaration,
    ExplicitConstructorInvocation,
    ExportsModuleDirective,
    ExpressionStatement,
    ExtendsInterfaces,
    False,
    FieldAccess,
    FieldDeclaration,
    FinallyClause,
    FloatingPointType,
    ForStatement,
    FormalParameter,
    FormalParameters,
    GenericType,
    Guard,
    HexFloatingPointLiteral,
    HexIntegerLiteral,
    Identifier,
    IfStatement,
    ImportDeclaration,
    InferredParameters,
    InstanceofExpression,
    IntegralType,
    InterfaceBody,
    InterfaceDeclaration,
    LabeledStatement,
    LambdaExpression,
    LineComment,
    LocalVariableDeclaration,
    MarkerAnnotation,
    MethodDeclaration,
    MethodInvocation,
    MethodReference,
    Modifier,
    Modifiers,
    ModuleBody,
    ModuleDeclaration,
    NullLiteral,
    ObjectCreationExpression,
    OctalIntegerLiteral,
    OpensModuleDirective,
    PackageDeclaration,
    ParenthesizedExpression,
    Pattern,
    Permits,
    Program,
    ProvidesModuleDirective,
    ReceiverParameter,
    RecordDeclaration,
    RecordPattern,
    RecordPatternBody,
    RecordPatternComponent,
    RequiresModifier,
    RequiresModuleDirective,
    Resource,
    ResourceSpecification,
    ReturnStatement,
    ScopedIdentifier,
    ScopedTypeIdentifier,
    SpreadParameter,
    StaticInitializer,
    StringLiteral,
    StringTemplateBegin,
    StringTemplateEnd,
    StringTemplateMid,
    Super,
    SuperInterfaces,
    Superclass,
    SwitchBlock,
    SwitchBlockStatementGroup,
    SwitchExpression,
    SwitchLabel,
    SwitchRule,
    SynchronizedStatement,
    TemplateExpression,
    TernaryExpression,
    TextBlockTemplateBegin,
    TextBlockTemplateEnd,
    TextBlockTemplateMid,
    This,
    ThrowStatement,
    Throws,
    True,
    TryStatement,
    TryWithResourcesStatement,
    TypeArguments,
    TypeBound,
    TypeIdentifier,
    TypeList,
    TypeParameter,
    TypeParameters,
    TypePattern,
    UnaryExpression,
    UnderscorePattern,
    UpdateExpression,
    UsesModuleDirective,
    VariableDeclarator,
    Visibility,
    VoidType,
    WhileStatement,
    Wildcard,
    YieldStatement,
}

impl Kind {
    /// Whether this is a class, interface, enum, record or annotation declaration.
    pub fn is_type_declaration(self) -> bool {
        use Kind::*;
        matches!(
            self,
            ClassDeclaration
                | InterfaceDeclaration
                | EnumDeclaration
                | RecordDeclaration
                | AnnotationTypeDeclaration
        )
    }

    /// Whether this is the body of a type, which contains its members.
    pub fn is_type_body(self) -> bool {
        use Kind::*;
        matches!(self, ClassBody | InterfaceBody | EnumBody | AnnotationTypeBody)
    }

    /// Whether this is a type node, such as `int`, `a.B<C>` or `@D E[]`.
    pub fn is_type(self) -> bool {
        use Kind::*;
        matches!(
            self,
            TypeIdentifier
                | ScopedTypeIdentifier
                | GenericType
                | ArrayType
                | AnnotatedType
                | IntegralType
                | FloatingPointType
                | BooleanType
                | VoidType
        )
    }

    pub fn is_identifier(self) -> bool {
        matches!(self, Kind::Identifier | Kind::TypeIdentifier)
    }

    pub fn is_annotation(self) -> bool {
        matches!(self, Kind::Annotation | Kind::MarkerAnnotation)
    }

    pub fn is_number(self) -> bool {
        use Kind::*;
        matches!(
            self,
            DecimalIntegerLiteral
                | HexIntegerLiteral
                | OctalIntegerLiteral
                | BinaryIntegerLiteral
                | DecimalFloatingPointLiteral
                | HexFloatingPointLiteral
        )
    }
}

/// The grammar field that a node occupies in its parent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Field {
    Alternative,
    Annotations,
    Arguments,
    Array,
    Body,
    Condition,
    Consequence,
    Constructor,
    Declarator,
    Dimensions,
    Element,
    Field,
    Index,
    Init,
    Interfaces,
    Key,
    Left,
    Modifiers,
    Module,
    Modules,
    Name,
    Object,
    Operand,
    Operator,
    Package,
    Parameters,
    Pattern,
    Permits,
    Provided,
    Provider,
    Resources,
    Right,
    Scope,
    Superclass,
    TemplateArgument,
    TemplateProcessor,
    Type,
    TypeArguments,
    TypeParameters,
    Update,
    Value,
}
